"""Pictures in, proposed marks out. Classical image processing, with no database behind it."""

PHOTO_PIXELS = 3000  # the longest side at which a photograph is read: more shows nothing more
