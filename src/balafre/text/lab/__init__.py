"""The lab's answers in words."""
