"""Our own test forms, generated from a seed, and their PDFs and pictures. No Django here."""
