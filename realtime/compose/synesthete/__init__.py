"""Pictures into melodies and melodies into pictures, by two autoencoders and their translators."""
