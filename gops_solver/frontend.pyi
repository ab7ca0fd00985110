# isort: skip_file

# Reading what people type, and wording what they are shown
from .game.cards import card_name as card_name
from .game.cards import card_names as card_names
from .game.cards import parse_card as parse_card
from .game.hidden_history import moment_text as moment_text
from .game.hidden_history import parse_history as parse_history
from .game.prizes import parse_prize as parse_prize
from .game.rules import prize_name as prize_name
from .game.rules import prize_names as prize_names
from .game.rules import typed_prize as typed_prize
from .game.units import units_of as units_of
from .game.verdict import decided_text as decided_text
from .support.errors import printable as printable
from .support.errors import quoted as quoted
from .support.quantities import bound_text as bound_text
from .support.quantities import counted as counted
from .support.quantities import duration_text as duration_text
from .support.quantities import parse_size as parse_size
from .support.quantities import size_text as size_text

# Remedies, which each front end words for its own users
from .support.remedies import Command as Command
from .support.remedies import CommandLine as CommandLine
from .support.remedies import Option as Option
from .support.remedies import Phrase as Phrase
from .support.remedies import Wording as Wording
from .support.remedies import shell_word as shell_word

# The rule book
from .game.cards import MAX_CARDS as MAX_CARDS
from .game.cards import Cards as Cards
from .game.cards import without as without
from .game.chance import chosen_seed as chosen_seed
from .game.chance import draw as draw
from .game.following import PLAYERS as PLAYERS
from .game.position import cards_tell_the_score as cards_tell_the_score
from .game.position import decided_value as decided_value
from .game.position import require_showing as require_showing
from .game.position import with_sure_prize as with_sure_prize
from .game.prizes import Prizes as Prizes
from .game.record import MAX_NAME as MAX_NAME
from .game.rules import GameName as GameName
from .game.rules import Objective as Objective
from .game.rules import Order as Order
from .game.rules import Ties as Ties
from .game.rules import has_negative_prize as has_negative_prize
from .game.rules import has_pot as has_pot
from .game.scoring import claims_on as claims_on
from .game.scoring import lead_counts as lead_counts
from .game.scoring import result_of as result_of
from .game.view import seen_rounds as seen_rounds

# Checks to make before long work
from .analysis.matches.tournament_files import check_tournament_path as check_tournament_path
from .analysis.review.one_game import check_plot_path as check_plot_path
from .analysis.review.summary import check_csv_path as check_csv_path
from .game.referee import check_seats as check_seats
from .game.rules import check_open_bids as check_open_bids
from .support.machine import job_count as job_count
from .support.outputs import check_not_input as check_not_input
from .support.outputs import check_writable as check_writable

# Players and files
from .formats.protocol.questions import MAX_QUESTION as MAX_QUESTION
from .formats.table_formats import FULL_FORMATS as FULL_FORMATS
from .formats.table_formats import PLAYABLE_PRIZE_SUFFIXES as PLAYABLE_PRIZE_SUFFIXES
from .formats.table_formats import PRIZE_FORMATS as PRIZE_FORMATS
from .formats.table_formats import PRIZE_SUFFIXES as PRIZE_SUFFIXES
from .players.player import SOLVING_GAME as SOLVING_GAME
from .players.player import Bot as Bot
from .players.player import Player as Player
from .players.registry import BUILT_INS as BUILT_INS
from .players.registry import load_built_in as load_built_in
from .players.registry import player_files as player_files
from .players.tables import uploaded_table as uploaded_table
from .support.progress import Progress as Progress

# What is stored, what needs no table, and what to run for the rest
from .tablebase.approximated import first_quick_round as first_quick_round
from .tablebase.approximated import has_model as has_model
from .approximate.model import error_estimated_above as error_estimated_above
from .tablebase.approximated import check_approximable as check_approximable
from .tablebase.approximated import with_offer as with_offer
from .tablebase.cache import CachePath as CachePath
from .tablebase.cache import cache_folder as cache_folder
from .tablebase.estimate import command_for_whole_table as command_for_whole_table
from .tablebase.estimate import lack_of_disk as lack_of_disk
from .tablebase.estimate import stored_keep as stored_keep
from .tablebase.estimate import what_it_lacks as what_it_lacks
from .tablebase.manifest import WHOLE as WHOLE
