from math import cos, nan, pi, sin

import pytest

from trailkeep_core.problems import Problem
from trailkeep_core.shapes import MOST_POINTS, LineString, Point, Polygon, checked_shape


def near(*corners):
    return [(round(8 + x / 1000, 7), round(50 + y / 1000, 7)) for x, y in corners]


def area(*corners):
    return Polygon([near(*corners, corners[0])])


def star(count):
    return area(
        *(
            ((1 + n % 2) * cos(2 * pi * n / count), (1 + n % 2) * sin(2 * pi * n / count))
            for n in range(count)
        )
    )


@pytest.mark.parametrize(
    ("shape", "code"),
    [
        (Point((8, 91)), "position_invalid"),
        (Point((nan, 50)), "position_invalid"),
        (Point((8,)), "position_invalid"),
        (LineString([(8, 50), (181, 50)]), "position_invalid"),
        (LineString([]), "line_too_short"),
        (LineString([(8, 50), (8, 50, 3)]), "line_too_short"),
        (LineString([(8, 50), (8, 51)]), "shape_too_large"),
        (LineString([(179.99, 0), (-179.99, 0)]), "shape_too_large"),
        (star(MOST_POINTS + 1), "shape_too_many_points"),
        (Polygon([]), "area_too_few_corners"),
        (area((0, 0), (1, 1)), "area_too_few_corners"),
        (area((0, 0), (1, 1), (3, 3)), "area_too_few_corners"),
        (Polygon([near((0, 0), (1, 0), (1, 1), (0, 1))]), "area_open"),
        (Polygon(star(6).coordinates * 2), "area_has_holes"),
        (area((0, 0), (2, 2), (2, 0), (0, 1)), "area_crosses_itself"),
        (area((0, 0), (4, 0), (4, 2), (2, 0), (0, 2)), "area_crosses_itself"),  # A corner on an edge.
        (area((0, 0), (4, 0), (2, 0), (2, 2)), "area_crosses_itself"),  # An edge that doubles back.
    ],
)
def test_a_bad_shape_is_refused_with_its_cause(shape, code):
    with pytest.raises(Problem) as refused:
        checked_shape(shape)
    assert refused.value.code == code


@pytest.mark.parametrize(
    "shape",
    [
        area((0, 0), (1, 0), (0, 1)),
        area((0, 0), (1, 0), (1, 1), (2, 1), (2, 0), (3, 0), (3, 2), (0, 2)),  # Two edges on one line.
        star(MOST_POINTS),
    ],
)
def test_an_area_comes_out_counterclockwise_whichever_way_it_was_drawn(shape):
    assert checked_shape(shape) == checked_shape(Polygon([shape.coordinates[0][::-1]])) == shape


def test_a_line_may_cross_itself_and_loses_only_heights_and_repeated_points():
    points = near((0, 0), (2, 2), (2, 0), (0, 2))
    assert checked_shape(LineString([(*points[0], 120), *points])) == LineString(points)
