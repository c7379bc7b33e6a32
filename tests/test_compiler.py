import math
import operator
import random

import bpy
import numpy as np
import pytest

from door_robot_arm.kinematics import expression as ops
from door_robot_arm.kinematics.expression import NotSimple, symbol
from door_robot_arm.rig.compiler import Driver, Slot, compile_chain
from door_robot_arm.rig.drivers import custom, drive, location_store, property_store, write

UNARY = [ops.sin, ops.cos, ops.sqrt, ops.acos, ops.asin, abs, operator.neg]
BINARY = [operator.add, operator.sub, operator.mul, ops.divide, ops.atan2, ops.minimum, ops.maximum, ops.hypot]
FUNCTIONS = [(f, 1) for f in UNARY] + [(f, 2) for f in BINARY * 2] + [(ops.clamp, 3), (ops.if_less, 4)]


def empty():
    obj = bpy.data.objects.new("empty", None)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def random_formulas(seed, inputs, length=60):
    """The same formulas for symbols and for numbers."""
    rng = random.Random(seed)
    terms = list(inputs)
    for _ in range(length):
        function, arity = rng.choice(FUNCTIONS)
        arguments = [rng.choice(terms[-6:])]
        arguments += [rng.uniform(-2, 2) if rng.random() < 0.3 else rng.choice(terms) for _ in range(arity - 1)]
        rng.shuffle(arguments)
        terms.append(function(*arguments))
    return terms[-8:]


def rigged(formulas, store=None):
    source, result = empty(), empty()
    values = formulas([symbol(Slot(source, "location", i, unchecked=True)) for i in range(3)])
    for number in range(len(values)):
        result[f"out{number}"] = 0.0
    drive({custom(result, f"out{n}"): value for n, value in enumerate(values)}, store or property_store(result))

    def evaluate(location):
        source.location = location
        graph = bpy.context.evaluated_depsgraph_get()
        return np.array([result.evaluated_get(graph)[f"out{n}"] for n in range(len(values))])

    return evaluate


def all_drivers():
    return [curve for obj in bpy.data.objects if obj.animation_data for curve in obj.animation_data.drivers]


@pytest.mark.parametrize("seed", range(30))
def test_drivers_equal_numpy_on_random_formulas(seed):
    evaluate = rigged(lambda inputs: random_formulas(seed, inputs), location_store(empty) if seed % 3 == 0 else None)
    rng = np.random.default_rng(seed)
    compared = 0
    for location in rng.uniform(-2, 2, (10, 3)).astype(np.float32).astype(float):
        expected = np.array(random_formulas(seed, location), float)
        # Stages are single precision, so a formula can be judged only where it is well conditioned.
        shaken = np.array(np.broadcast_arrays(*random_formulas(seed, (location + rng.normal(0, 1e-6, (20, 3))).T)))
        steady = np.abs(shaken - expected[:, None]).max(axis=1) < 1e-4
        np.testing.assert_allclose(evaluate(location)[steady], expected[steady], rtol=1e-3, atol=1e-3)
        compared += steady.sum()
    assert compared > 40
    assert all(c.driver.is_simple_expression and len(c.driver.expression) <= 255 for c in all_drivers())


@pytest.mark.parametrize("seed", range(10))
def test_no_input_kills_a_driver(seed):
    def formulas(inputs):
        power = inputs[0]
        for _ in range(20):
            power = power * inputs[1]
        return [*random_formulas(seed, inputs), ops.sin(power), power - power * inputs[2]]

    evaluate = rigged(formulas)
    before = evaluate((0.3, -0.7, 1.1))
    rng = random.Random(seed)
    for _ in range(40):
        evaluate([rng.choice([0.0, 1.0, -1.0, 1e-30, 3e38, -3e38, math.nan]) for _ in range(3)])
    assert all(curve.is_valid and curve.driver.is_valid for curve in all_drivers())
    np.testing.assert_array_equal(evaluate((0.3, -0.7, 1.1)), before)


def test_a_long_formula_is_cut_into_stages():
    def series(inputs):
        return [sum(ops.sin(inputs[0] * (k + 1.5)) / (k + 1) for k in range(1500))]

    assert rigged(series)((0.5, 0, 0))[0] == pytest.approx(series([0.5])[0], abs=1e-4)
    assert len(all_drivers()) > 100


def test_a_common_term_is_worked_out_once():
    x, holder = symbol(Slot(None, "x")), empty()

    def long():
        return sum(ops.sin(x * (k + 0.123456)) for k in range(5))

    drivers = compile_chain({Slot(None, "a"): ops.cos(long()), Slot(None, "b"): abs(long())}, property_store(holder))
    assert [driver.expression for driver in drivers[1:]] == ["cos(a)", "abs(a)"]


@pytest.mark.parametrize("formula", [lambda x: x**2, lambda x: x % 2, lambda x: x // 2, math.sin, lambda x: max(x, 1)])
def test_operations_that_are_not_simple_are_refused(formula):
    with pytest.raises(NotSimple):
        formula(symbol(Slot(None, "x")))


@pytest.mark.parametrize("text", ["2**3", "hypot(1,2)", "1+" * 130 + "1"], ids=["power", "hypot", "long"])
def test_text_that_is_not_simple_or_too_long_is_never_written(text):
    with pytest.raises(NotSimple):
        write(Driver(Slot(empty(), "location", 0), text, {}))
    assert not all_drivers()


def test_a_constant_that_is_not_finite_is_refused():
    with pytest.raises(NotSimple):
        compile_chain({Slot(None, "a"): symbol(Slot(None, "x")) + math.inf}, property_store(empty()))
