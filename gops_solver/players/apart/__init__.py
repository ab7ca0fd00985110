"""What keeps users' bots apart, so that nothing that one imports, seeds or keeps reaches another.

program   a process that answers a line with a line, and cannot outlive ours
file_bot  asks a bot's file through such a process, in the words of messages
host      what runs in that process
dice      random numbers of its own for a bot that is an object in our process
"""
