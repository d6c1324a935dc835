"""Where sound comes from: files, the microphone, a pipe, a paced file, and their clock."""
