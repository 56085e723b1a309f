"""What the Campaigns page lists, and how it names campaigns."""
