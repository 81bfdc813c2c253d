"""Reading, coding and writing the tables that users bring."""
