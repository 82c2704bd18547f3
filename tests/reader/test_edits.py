"""The changes that the search tries on a set of boxes. A box is its lowest corner and then its highest."""

import numpy as np

from vision.lattice.edits import encroachments, slabs, stretchings


def as_set(*parts):
    return {tuple(box) for box in np.concatenate(parts).tolist()}


def encroached(*boxes):
    return [as_set(kept, new) for kept, new in encroachments(np.array(boxes))]


def test_a_brick_and_a_plate_change_places():
    assert {(0, 0, 0, 4, 2, 3), (0, 0, 3, 4, 2, 4)} in encroached((0, 0, 0, 4, 2, 1), (0, 0, 1, 4, 2, 4))


def test_a_box_grows_into_a_neighbour_that_it_only_meets_in_part():
    assert {(0, 0, 0, 3, 1, 3), (3, 0, 0, 6, 2, 3)} in encroached((0, 0, 0, 2, 1, 3), (2, 0, 0, 6, 2, 3))


def test_a_box_swallows_a_sliver_and_leaves_the_rest_alone():
    far = (8, 0, 0, 10, 2, 3)
    assert {(0, 0, 0, 4, 2, 3), far} in encroached((0, 0, 0, 3, 2, 3), (3, 0, 0, 4, 1, 1), far)


def test_a_koan_that_is_too_long_in_every_piece_is_shortened_at_once():
    others = {
        frozenset(as_set(boxes)): step
        for boxes, step in stretchings(np.array([(0, 0, 0, 4, 2, 3), (1, 0, 3, 4, 2, 6)]))
    }
    assert others[frozenset({(0, 0, 0, 3, 2, 3), (1, 0, 3, 3, 2, 6)})].tolist() == [-1, 0, 0]


def test_a_layer_is_taken_out_of_a_tower():
    tower = np.array([(0, 0, 0, 2, 2, 3), (0, 0, 3, 2, 2, 4), (1, 0, 4, 2, 2, 7)])
    assert {(0, 0, 0, 2, 2, 3), (1, 0, 3, 2, 2, 6)} in [as_set(boxes) for boxes, _ in stretchings(tower)]


def test_a_stack_of_one_shape_loses_a_plate_of_its_height():
    others = [as_set(boxes) for boxes, _ in stretchings(np.array([(0, 0, 0, 2, 2, 3), (0, 0, 3, 6, 2, 6)]))]
    assert {(0, 0, 0, 2, 2, 3), (0, 0, 3, 6, 2, 4), (0, 0, 4, 6, 2, 5)} in others


def test_two_bricks_may_be_wide_plates_only_if_no_brick_is_that_wide():
    ((kept, plates),) = slabs(np.array([(0, 0, 0, 6, 2, 3), (0, 2, 0, 6, 4, 3)]))
    assert as_set(kept, plates) == {(0, 0, z, 6, 4, z + 1) for z in range(3)}
    assert not list(slabs(np.array([(0, 0, 0, 6, 1, 3), (0, 1, 0, 6, 2, 3)])))


def test_no_change_makes_a_size_that_is_no_piece():
    boxes = np.array([(0, 0, 0, 4, 2, 3), (4, 0, 0, 6, 2, 3), (1, 0, 3, 5, 2, 4)])
    changed = np.concatenate([*(new for _, new in encroachments(boxes)), *(new for new, _ in stretchings(boxes))])
    assert set((changed[:, 5] - changed[:, 2]).tolist()) == {1, 3}
