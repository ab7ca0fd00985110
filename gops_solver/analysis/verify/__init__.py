"""The audit of a stored table, which takes nothing on the kernel's word."""
