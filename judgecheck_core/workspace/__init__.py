"""What is kept on disk: projects, and their exports."""
