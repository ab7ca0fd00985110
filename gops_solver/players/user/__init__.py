"""Users' bots: a function or a class in our process, and a file or a program in a process of its own."""
