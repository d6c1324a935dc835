"""Feedback for someone who practises vowels. Start reading at coach.py."""
