# A bot that likes to bid one above the prize:  gops match "run:perl bot.pl" random
use strict;
use warnings;

$| = 1;    # send each answer at once
while (my $question = <STDIN>) {
    my %view = $question =~ /(\w+)=(\S*)/g;
    my @mix = map { "$_:" . 1 / (1 + abs($_ - $view{showing} - 1))**3 } split /,/, $view{mine};
    print "@mix\n";
}
