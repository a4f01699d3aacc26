"""The habits of real players and rooms, each a small thing that any filmed game can take on."""
