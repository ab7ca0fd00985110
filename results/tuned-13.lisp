; Goofspiel, a per-prize table: 13 cards
; Converted from another table, with each row scaled to sum to 1.
; Thresholds are for a draw from 1 to 130: rounding to them moved a probability by up to 0.0049.
; To bid, draw a whole number from 1 to 130 and take the card of the last threshold not above it. If
; that card is gone, choose among the cards in hand in proportion to how many numbers each has. If
; none of them has any, choose among them evenly: just drawing again would then never end.
; gops table, format version 1
( set-card-list '1 '( 1 34 65 101 130 131 131 131 131 131 131 131 131 ) )
( set-card-list '2 '( 1 17 36 57 80 103 126 131 131 131 131 131 131 ) )
( set-card-list '3 '( 1 13 25 40 55 74 95 115 130 131 131 131 131 ) )
( set-card-list '4 '( 1 11 20 31 42 57 72 90 112 127 131 131 131 ) )
( set-card-list '5 '( 1 10 17 25 34 45 58 74 91 109 126 131 131 ) )
( set-card-list '6 '( 1 9 16 23 30 39 50 64 79 95 115 129 131 ) )
( set-card-list '7 '( 1 9 15 21 28 36 45 56 68 84 102 120 131 ) )
( set-card-list '8 '( 1 8 13 18 24 31 39 48 59 73 89 108 125 ) )
( set-card-list '9 '( 1 7 12 17 22 29 36 44 54 66 80 97 119 ) )
( set-card-list '10 '( 1 9 14 19 24 30 36 44 53 63 76 91 113 ) )
( set-card-list '11 '( 1 12 19 24 29 35 41 48 56 65 76 90 109 ) )
( set-card-list '12 '( 1 14 22 27 32 38 44 51 58 66 76 88 103 ) )
( set-card-list '13 '( 1 10 15 19 24 30 35 41 47 52 58 66 76 ) )
