"""The many ways to spell one thing, so that the grammar needs to know only one.

Each line is `what the grammar sees: what people type, ...`. The tables apply in order, longest phrase first.
A line with nothing before the colon lists words that cannot change a rule's meaning. A full stop stands for any pause.
"""

_SMALL = """zero one two three four five six seven eight nine ten
eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth"

NUMBERS = {word: number for number, word in enumerate(_SMALL.split())}
TENS = {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
ORDINALS = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}

WORD_FORMS = """
be: is, are, been, being, was, were, am, r, appears to be, seems to be
be: b, stay, stays, remain, remains, kept, seem to be, appear to be, happens to be, end up, ends up
have: has, having, had, contain, contains, containing, include, includes, use, uses, using, got, features, feature
have: featuring, possess, possesses, involve, involves, involving, incorporate, incorporates, have got, has got, add
have: keep, hav, utilise, utilises, utilize, utilizes, choose, pick, select, come in, comes in, find, finds
be required to: is required to, are required to
need: needs, require, requires, requiring, want, wants, just need, just needs
must: should, shall, will, would, ought to, gotta, hafta
can: could, may, might
do: does, did
be not: isnt, arent, aint, wasnt, werent
do not: dont, doesnt, didnt
have not: hasnt, havent
can not: cant, cannot, couldnt
must not: mustnt, shouldnt, wont, wouldnt, shant
need not: neednt
there be: theres, therere, there exists, there exist
that be: thats
they be: theyre
it be: it's
it have: it's got, its got
it must: itll
an koan have nature: akhtbn, akhbn
i be: im
must: gonna, going to, needa, is to, are to, just has to, just have to, just got to, just gotta, just must
must: must of, should of, mist
i must: id
you have: youve
you be: youre
everything be: everythings
nothing be: nothings
something be: somethings
that: which
an: a
and: &, aswell as, as well as, along with, together with, n
but: yet, though, although, however, whereas
while: whilst
slash: /
equal: =, ==, equals, equalling, equaling, equivalent
more than: >, greater than, in excess of
less than: <, fewer than, less then, fewer then
more than: more then, greater then
at least: >=, =>, \u2265, at east, at lest, at lease
at most: <=, =<, \u2264
not equal: !=, <>, \u2260
by: x, \u00d7, *
percent: %, per cent
number: #, numbers, amount, amounts, quantity, quantities, num, nr, qty, no of
with: w, w /
without: w / o, sans, lacks, lacking, lack of, lack, missing, absence of, free of, devoid of, avoid, avoids, excludes
without: leave out, leaves out, omit, omits, exclude, the absence of, an absence of, a lack of, the lack of
less: fewer, lesser
piece: part, object, item, element, thing, unit, lego, lego piece, pc, lego part
pieces: parts, objects, items, elements, things, units, legos, lego pieces, pcs
brick: lego brick, duplo brick
bricks: lego bricks, duplo bricks
block: lego block, duplo block, duplo
blocks: lego blocks, duplo blocks, duplos
plate: flat piece, flat brick, flat block, flat one, lego plate, plate piece
plates: flat pieces, flat bricks, flat blocks, flat ones, flats, lego plates, plate pieces
koan: structure, build, construction, model, creation, arrangement, configuration, sculpture, setup, set up, scene
koan: whole thing, entire thing, whole koan, entire koan, whole structure, entire structure, whole build, design
koan: combination, combo, formation, layout, building, assembly, overall koan, pattern, set
koan: scenario, display, collection, selection, assortment, puzzle
koans: structures, builds, constructions, models, arrangements, configurations, combinations, scenes
koans: scenarios, layouts, formations, setups, patterns, creations, sculptures, designs, examples, sets, combos
the koan: this koan, your koan, this structure, your structure, your build, this build
colour: color, colours, colors, coloured, colored, colouring, coloring, hue, hues, shade, shades, col
grey: gray
greys: grays
lime: lime green
purple: violet
tan: beige
size: sizes, sized, dimensions, dimension
mould: moulds, mold, molds
shape: shapes, shaped, form
kind: kinds, type, types, sort, sorts, variety, varieties
length: lengths
width: widths, breadth, depth
height: heights
thickness: thicknesses
stud: studs, studded, dot, dots, bump, bumps, peg, pegs, pip, pips, knob, knobs, nub, nubs, nubbin, nubbins
layer: layers, level, levels, storey, storeys, story, stories, tier, tiers, floors, layered
stack: stacks, tower, towers, lump, lumps, pile, piles
cluster: clusters, group, groups, clump, clumps, island, islands, grouping, groupings
table: ground, floor, baseplate, base plate, tabletop, table top, surface, desk, board
touch: touches, touching, touched, contacts, contacting, meets, meet, abuts, abut, abutting, adjoins, adjoin, adjoining
touch: touchin, bumping, kissing
beside: next to, alongside, adjacent to, side by side with, side by side to, neighbours, neighbors, borders, border
beside: up against, against, bordering, next too
adjacent: neighbouring, neighboring
neighbour: neighbor
on: onto, upon, atop
under: underneath, beneath
sit: sits, sitting, sat, rests, resting, rested, lie, lies, lying, lay, lays, laying, laid, stand, stands
sit: standing, placed, put, positioned, located, situated, go, goes, going, arranged, mounted, perched, place
sit on: rest on, rest upon
attached: attach, attaches, stuck, sticks, joined, joins, join, connected, connect, connects, connecting, clicked
attached: fixed, linked, snapped, fastened, clipped, interlocked, interlocking, locked
stacked: stacking, piled, piled up, stacked up
support: supports, supporting, carries, carry, carrying, holds up, hold up, holding up, holds, holding
cover: covers, covering
bridge: bridges, bridging, span, spans, spanning, straddles, straddle
minus: take away
plus: added to
cross: crosses, crossing, crossed
match: matches, matching, matched
share: shares, sharing, shared
differ: differs, differing, vary, varies, varying, varied
mix: mixing, mixed, mixes, mixture, mixtures, variation, variations, blend
some: some form of, some kind of, some sort of, some type of, a bit of, a little bit of, at least some
alternate: alternates, alternating, alternated
different: diff, differently, unequal, various
overhang: overhangs, overhanging, overhung, sticks out, stick out, sticking out, juts out, jut out, jutting out
overhang: hangs over, hang over, hanging over, hangs off, hang off, hanging off, protrudes, protrude, protruding
overhang: cantilever, cantilevered, pokes out, poking out, sticks off
overhang: hangs out, hang out, hanging out, sticks over, extends past, extend past, extends beyond
hang: hangs, hanging, hung, dangles, dangling
crosswise: perpendicular, crossways, at right angles, at a right angle, at 90 degrees, orthogonal, perpendicularly
parallel: lengthwise
run: runs, running, point, points, pointing, face, faces, facing, oriented, orientated, aligned
run: lined up, line up, lines up, orient
direction: directions, way, ways, orientation, orientations
for: in order for
to: in order to
position: positions, placement, location, locations, positioning, order, spot
symmetric: symmetrical, symmetrically, mirrored, sym, symm
exposed: showing, visible, uncovered, show, shows, free, open, bare, unused, empty, shown
covered: hidden, covered up, occupied
present: included, used, needed, required, necessary, involved, there somewhere, exist, exists, essential, mandatory
present: part of it, part of the koan, part of the structure, part of the build, part of the mix, in the picture
present: represented, added, featured, found, compulsory
present: presented, chosen, selected, utilised, utilized, incorporated, contained, a must, a requirement, a necessity
present: going on, happening
appear: appears, appearing, occur, occurs, occurring, shows up, show up, turns up, turn up, crops up
allowed: permitted, allow
banned: forbidden, prohibited, absent, excluded, illegal, disallowed, left out, omitted, avoided, a no no, off limits
exactly: precisely, exact, exacly
only: just, solely, exclusively, purely, merely, nothing but, nothing except, nothing other than
entirely: completely, totally, wholly, fully, all the way
max: maximum, tops
min: minimum
odd: uneven
every: each, every single, each and every, evry
same: very same, exact same, selfsame
identical: exactly alike, exactly the same piece, duplicated, exactly identical, carbon copies
alike: similar, uniform
duplicate: duplicates, twin, twins, doubles, copies, copy, repeats, repetition, dupes
duplicate: partner, counterpart, double up, duplication
repeated: repeat, repeating, reused, duplicate of
bigger: larger
biggest: largest
big: large, huge
small: little, tiny
smaller: littler, tinier
top: topmost, uppermost, upper, top most, very top
bottom: bottommost, lowermost, base, bottom most, very bottom, foundation, btm
narrow: skinny, slim
narrower: skinnier, slimmer
wide: broad, deep
oblong: rectangular, rectangle
oblongs: rectangles
common: frequent, numerous, popular, frequently used
commonest: dominant, predominant, main
outnumber: outnumbers, outnumbering, beats, beat
exceed: exceeds, exceeding
fit: fits, fitting
belong: belongs, belonging
count: counts, counted, tally
ignore: ignores, ignoring, ignored, disregarding, disregard, not counting, discounting, leaving out
ignore: never mind, forget, forgetting, forget about
including: counting, incl
except: excluding, apart from, aside from, other than, besides, except for, barring, save for, with the exception of
regardless of: regardless, irrespective of, no matter, no matter of, independent of
matter: matters, important, relevant
not matter: irrelevant, unimportant, immaterial, does not come into it
look: looks, looking
turn: turned, spin, spun, rotate, rotated, rotation, turning, spinning, rotating, rotational, rotationally
degrees: degree, \u00b0, deg
tie: ties, tied, draw, draws
total: altogether, in total, overall, combined, all together, totals, totalling, totaling, a total of
total: between them, all told
sum: sums, summed
add up: adds up, add up, added up, added together, adding up, add together
add up to: add to, adds to
make: makes, making, cause, causes, give, gives, earns, earn, triggers, trigger
made: built, composed, constructed, formed, comprised, consist, consists, consisting, comprises, made up
follow: follows, following, obey, obeys, satisfy, satisfies, fulfil, fulfils, fulfill, fulfills
pass: passes, work, works, win, wins, qualify, qualifies, succeed, succeeds
fail: fails, breaks the rule, break the rule
valid: good, correct, ok, okay, fine, accepted, acceptable, legal, positive, successful
invalid: bad, wrong, incorrect, rejected
get: gets, getting, become, becomes
mean: means, implies, imply
nature: buddha nature, buddah nature, budda nature, buddhanature, buddhas nature, bn
iff: if and only if, exactly when, just when, when and only when, precisely when, if & only if
if: when, whenever, as long as, so long as, provided, provided that, providing, every time, any time, anytime, in case
otherwise: if not then
think: feel like, guess, believe, reckon, suspect, suppose, bet
think: say, feel, thinking, guessing, assume, thought, hypothesis
maybe: perhaps, probably, possibly, hmm, hm, hmmm, um, umm, uh, er, well, lol, basically, simply, imo, please, pls
maybe: apparently, definitely, actually, really, obviously, surely, oh, ah, haha, idk, hopefully
maybe: prob, probs, prolly, def, defo, tbh, rly, ig, imho, mayb, mb, ummm, uhh, erm, eh, lmao, literally, certainly
maybe: potentially, absolutely, specifically, plz, btw, anyway, okay so, ok so
maybe: at some point, at any point, in some place, in any place, whatsoever
rule: secret rule, hidden rule, answer, solution, secret, condition, requirement, key, theory, criteria, criterion
rule: masters rule, masters secret rule, key to it
you: u, we
once: one time, 1 time, a single time
3 times: thrice, triple
twice: two times, 2 times
third: thirds
quarter: quarters, fourths
pair: pairs, couple
monochrome: monochromatic, monocolour, unicolour, monocolor
multicoloured: multicolored, multicolour, multicolor, multi coloured, multi colored, colourful, colorful
isolated: alone, loose, by itself, on its own, on their own, by themselves, freestanding, solo, detached
separate: seperate, separated, separately, apart, disconnected, unconnected, spaced out, spread out, spaced apart
eachother: one another, each other, one and other, each others
anything: whatever
must be: has 2 b, have 2 b, needs 2 b, need 2 b, has 2 be, have 2 be, needs 2 be, need 2 be, got to be
must be: must have been, had to be, should have been
must have: got to have, needs 2 have, has 2 have
by something: by n, x n
number of: no . of
something: smth, sth, somethin
about: bout
because: cuz, coz, cos, bc, becuase
eg: e . g, for example, for instance
ie: i . e, in other words, meaning, that is to say, aka, which means, meaning that
i not know: dunno, i dunno
let me: lemme
stone: stones, marker, markers, pebble, pebbles, token, tokens
in there: in there somewhere
among: amongst, amid, amidst
make up: makes up, account for, accounts for, making up
seem: seems, seemed, appeared
come apart: comes apart, falls apart, breaks apart, splits
not an: not even one, not even a, not even a single, not so much as a
mirror: mirrors, mirroring, reflects
asymmetric: lopsided
see: sees, seen, seeing, viewed
all: just all
what be: whats
contact: point of contact, points of contact, connection, connections
broken: violated
met: satisfied, fulfilled, obeyed, followed
exactly once: once and only once, once and once only
the same: one and the same
3 colour: tricolour, tricolor, tricoloured
2 colour: bicolour, bicolor, two tone
or both: possibly both, maybe both, or possibly both, or maybe both, or even both, or the two
must be present: must be use, must be include, has to feature, must feature, needs to feature
bottom layer: ground floor, ground level
i think: i go with, im going with, im going to go with, ill go with, i will go with, im gonna go with, ill say
they have: theyve
6: half a dozen, a half dozen
no: not a trace of, no trace of, no sign of
an lone: a solitary, one solitary, a sole
3: a trio of, a triplet of
across: from end to end, from side to side
the same size: sized the same
the same colour: coloured the same, colored the same
above: abv
the: thee
neednot be present: not needed, not required, not necessary, is not needed, is not required, is not necessary
neednot be present: isnt needed, isnt required, isnt necessary, arent needed, arent required, arent necessary
neednot be present: are not needed, are not required, are not necessary
"""

MODALS = """
: in the koan, in an koan, of the koan, within the koan, inside the koan, in it, in there, in koan, in play
: in them, in the cluster, in the mix, in the stack, in the bunch, in this koan, on it somewhere
be present: be in it, be in there, be in the koan, be in the mix, be in the cluster, be in the stack, be in play
: at the same time, at all times, at once, simultaneously, also, too, as well, still, do, ever, at all
: in some way, somehow, physically, in any way, in some form, inclusive, per koan, respectively
never: must not, can not, must also not, must never
never: can never, be not allowed to, be not supposed to, not allowed to, not ever
never: must do not, need to not, have to not, need to never, can not ever
neednot: not have to, not need to, need not, not necessarily, not necessarily have to, not necessarily need to
: must, have to, need to, be required to, be supposed to, be meant to, must have to
: in every koan, in all koans, in every case, in all cases
: in the set, in your koan, to the koan, into the koan, in any position, in any direction, in some position
: in the picture, within it, inside it, in general
: seem to, appear to, among them, have must
on: directly above, right above, immediately above, directly over, right over, straight above
under: directly below, right below, immediately below, straight below
above: somewhere on top of, anywhere on top of, somewhere over, anywhere over
below: somewhere under, anywhere under
present: piece of the cluster, piece of the koan, piece of the stack, piece of an koan, piece of the mix
can: be allowed to, be able to
on or under: directly above or below, directly below or above, directly on or below, directly over or under
without: without have
no mix of: no mix in, no difference in, no differences in
all: have all must
neednot have: not need
"""

FILLERS = """
: directly, immediately, somewhere, anywhere, sit, maybe, someplace
"""

PHRASES = """
on: on top of, on the top of, right on, right on top of, ontop of, stacked on, stacked on top of, attached on
on: attached on top of, attached to the top of, stacked ontop of, made on, made on top of, on top off, stacked over
under: on the bottom of, attached under, stacked under, right under, attached to the bottom of, covered by
under: attached to the underside of, on the underside of, covered with, stacked below
beside: right beside, on the side of, to the side of, touch the side of, at the side of
ontop: on top, on the top, at the top, at top
ontop: up top, on top of the stack, at the top of the stack, on top of everything
ontop: on the top of the stack, on top of everything else
on the top layer: on the top layer, on top layer, at the top layer
on the top piece: on the top piece, on the top brick, on the top block, on the top one
on the bottom: at the bottom of the stack, on the bottom of the stack
touch: in contact, in contact with, make contact, make contact with, in touch with, touch with, come into contact with
touch: in direct contact with, have contact with, have contact, be touch by, touch by, touch up against, touch to
on: supported by, held up by, carried by, flat on top of
on: balanced on, balancing on, balanced on top of, balancing on top of
on: raised up on, raised on, lifted up on, raised up on top of, up on
sidebyside: side by side, side to side
atleast: at least, at the least, no less than, not less than, an min of
atleast: min of, min, at min, at an min, at the very least
atmost: at most, at the most, no more than, not more than, an max of, max of, max, at max, up to, at an max
add up to: add up to
sum to: sum up to
commonest: most common, most present, most often present
rarest: least common, least present
fullbrick: full height brick, full brick, full height piece, full height block, regular brick, normal brick, full height
fullbrick: standard brick, thick brick, thick piece
fullbricks: full height bricks, full bricks, full height pieces, full height blocks, regular bricks, normal bricks
fullbricks: standard bricks, thick bricks, thick pieces
madeof: made of, made from, made out of, made with, made have, made out from
madeof only: made entirely of, made entirely from, made entirely out of, entirely made of, made only of, made only from
madeof only: only made of, only made from, made only with, made entirely with, entirely made from, entirely made out of
the same: its own, their own, that same
of the same colour: of its colour, of their colour
of the same size: of its size, of their size
an other: another
exactly one: one and only one, only one single, an single
exactly one: one single, only an single, exactly an single, one and one only, only the one, the one and only
exactly one: one ( and only one ), one . and only one ., one and only one single
no other: no further, no additional
be: be be
koan: koan of pieces, koan of bricks, koan of blocks
koans: koans of pieces, koans of bricks, koans of blocks
top piece: highest run, tallest run, top run, peak, summit
not an: not an single, not one single
not have an: not have an single
never have an: never have an single
never be an: never be an single
without an: without an single
exactly: no more or less than, no more and no less than, no more nor less than, neither more nor less than
more than one: more than only one
be only: have only as, come only as, only have as, only come as
stacked: stacked in an stack, stacked into an stack
anything else: anything else be there, anything else there be, anything else be present
"""

# Real words within one slip of the vocabulary. They are marked as unknown, never "corrected" into another rule.
_NOT_TYPOS = """
arch arrow back balance ball band bar beast bed bellow bench better bite blank blew blind blocked blur boat bold bone
bright brisk broke brow cable calf car cat center central centre chick circle clear clock close closer closest cm cold
colder column columns cone cool core corner corners couch crown cube cubes curve curved cyan dark darker darkest disk
dive dog dome door doors drown dull east ending event fair fall fat fill flag flags flap flip flipped float floating
floats flock fork fort forth frown game gap gaps glue gold grain greed greet grown hair hall halt head hear heavier
heaviest heavy hole holes hollow house inch inches inner invisible label lamp lane later lawyer lease leg legs lest
letter lift light lighter lightest limb link list lock lose lost lover major mellow minor mm mode moist move name near
nearer nearest niece offset old outer outline outside oval oven pack paid pain paint pale peace pin pine ping pint
pipe plain plant player pole pond post pouch price prick pump rad rail range read rear redo reed rid ride ridge ring
road rod rope rounded rows safe sample sand sane seat shake shame sharp sheer shell shiny shirt shorts shot shout
sight silver sink site slack slate slide slope slopes slot smell snow soft song sore spine split squared stable stably
staggered stair stairs stall star start starts step steps stock stocky stood stop store stray stub study stuff tab
tables tail talk tank tap teal teen tens tent thicket tight tile tiled tiles till tilted tin tip tips toll ton tool
torch touchy tough tour towel tree trees twos underground upright upside vertical wall walls warm weight wheel wheels
whine wind window windows wine wire wise write
"""
NOT_TYPOS = frozenset(_NOT_TYPOS.split())
