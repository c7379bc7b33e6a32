"""Short ways to fit an arm and to see what a step has left behind."""

import bpy
import numpy as np

from door_robot_arm.arm.fitting import fit_steps
from door_robot_arm.arm.jobs import assign
from door_robot_arm.arm.survey import shared_times, survey
from door_robot_arm.design import Design, Dimensions
from door_robot_arm.fit.planner import plan_all
from door_robot_arm.fit.request import Request
from door_robot_arm.progress import finish
from tests import product

QUICK = Design(detail="LOW")


def fit(arm=None, **request):
    return finish(fit_steps([Request(**request)], QUICK, arm=arm))


def choices(**request):
    jobs = finish(assign([Request(**request)], None, []))
    times = finish(shared_times([job.door for job in jobs]))
    return finish(plan_all([finish(survey(job.door, job.request, Dimensions(), times, set())).task for job in jobs]))


def plan(**request):
    (choice,) = choices(**request)
    return choice.plan


def inventory():
    places = {obj.name: (obj.parent and obj.parent.name, *sorted(obj.keys())) for obj in bpy.data.objects}
    return product.inventory(), places, bpy.context.scene.frame_current


def world(obj):
    bpy.context.view_layer.update()
    return np.array(obj.matrix_world)
