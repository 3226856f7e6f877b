"""What a project holds: its tables, series and places, with their check and their differences."""
