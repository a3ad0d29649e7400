"""Small changes to a function's source, and whether a change makes it compute something else."""

import ast
import copy
from dataclasses import replace

import numpy as np

from thetalab.homework.results import numbers
from thetalab.homework.trials import Trial

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
}
COMPARISONS = {ast.Eq: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.Lt}
NAMES = {"sum": "mean", "mean": "sum", "argmax": "argmin", "log": "log1p", "exp": "expm1", "ones": "zeros"}


def changes(node, variables):
    """What may stand in this node's place."""
    match node:
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, other(), right) for other in OPERATORS.get(type(op), []))
            yield from (left, right, ast.BinOp(right, op, left))
        case ast.UnaryOp(operand=operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Compare(left, [op], right) if type(op) in COMPARISONS:
            yield ast.Compare(left, [COMPARISONS[type(op)]()], right)
        case ast.Constant(int() | float() as value):
            yield from map(ast.Constant, (value + 1, value - 1, value * 1.05))
        case ast.Attribute(value, name) if name in NAMES:
            yield ast.Attribute(value, NAMES[name])
        case ast.Name(name, ast.Load()) if name in variables:
            yield ast.Name(variables[variables.index(name) - 1])
        case ast.Call(args=[only]) | ast.Subscript(only, ctx=ast.Load()):
            if not ast.unparse(only).endswith(("r_", "c_")):  # numpy would read a bare np.r_ as an endless list.
                yield only
        case ast.AugAssign(target, value=value):
            yield from (ast.Assign([target], value, lineno=0), ast.Pass())


class Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(source):
    """The function's source with one change to its body, for every change."""
    function = ast.parse(source).body[0]
    stored = [node.id for node in ast.walk(function) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    variables = list(dict.fromkeys([*(argument.arg for argument in function.args.args), *stored]))
    found = []
    for node in [node for statement in function.body for node in ast.walk(statement)]:
        for change in changes(node, variables):
            tree, old, new = copy.deepcopy((function, node, change))
            found.append(ast.unparse(Swap(old, new).visit(tree)))
    return list(dict.fromkeys(found))


def unseen(case, rng):
    """A case of the same sizes with other numbers, which the checker has never tried."""
    thetas = [theta * rng.uniform(-1.5, 1.5, theta.shape) for theta in case.net.thetas]
    X = case.X * rng.uniform(-1.5, 1.5, case.X.shape)
    return replace(case, net=case.net.with_thetas(thetas), X=X, y=rng.permutation(case.y), lam=case.lam * 1.3)


def computes_the_same(run, function, rng):
    """Whether the function agrees with the run's own, when both are called alike on unseen cases. nncore has no say."""
    for case in [unseen(case, rng) for case in run.cases]:
        ours, theirs = Trial(run, case), Trial(replace(run, function=function), case)
        for part in ours.got:
            right, got = numbers(ours.got[part]), numbers(theirs.got.get(part))
            if got is None or got.size != right.size:
                return False
            if not np.allclose(got.ravel(), right.ravel(), 1e-3, 2 * run.exercise.tolerance):
                return False
    return True
