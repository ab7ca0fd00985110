"""What keeps users' bots apart, so that nothing that one imports, seeds or keeps reaches another.

program      a process that answers a line with a line, and cannot outlive ours
watchdog     stops it when it takes too long or prints too much
answer_pipe  reads its answers
output       reads what it prints
bot_apart    a bot in such a process, which is one of the next two
program_bot  asks a user's program, in the words of the protocol
file_bot     asks a bot's file, in the words of messages
host         what runs in the process of a bot's file
host_launch  starts that process
nursery      makes that quick, by forking
dice         random numbers of its own for a bot that is an object in our process
"""
