"""The index of clean titles behind neighbours and canonical titles."""
