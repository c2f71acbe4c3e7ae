"""Pictures in, proposed marks out. Classical image processing, with no database behind it."""
