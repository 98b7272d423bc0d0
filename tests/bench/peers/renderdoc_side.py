"""RenderDoc's half of the work, in a process of its own, since its module may crash or hang.

    capture OUT FRAME COMMAND…   captures a frame to OUT, and then waits to be ended
    read FILE PLACE…             does what bench-reader does, and prints the same JSON
"""

import collections
import json
import os
import resource
import shlex
import sys
import time

import renderdoc as rd


def require(result):
    if not result.OK():
        sys.exit(f"RenderDoc: {result.Message()}")


def capture(path, frame, program, *arguments):
    launch = rd.ExecuteAndInject(program, "", shlex.join(arguments), [], path + ".new",
                                 rd.CaptureOptions(), False)
    require(launch.result)
    target = rd.CreateTargetControl("", launch.ident, "bench", True)
    target.QueueCapture(int(frame) - 1, 1)  # It counts frames from 0.
    while target.Connected():
        message = target.ReceiveMessage(None)
        if message.type == rd.TargetControlMessageType.NewCapture:
            os.rename(message.newCapture.path, path)


def walk(actions):
    for action in actions:
        yield action
        yield from walk(action.children)


def color_of(action):
    return next((image for image in action.outputs if image != rd.ResourceId.Null()), None)


def fetch(controller, image):
    if not controller.GetTextureData(image, rd.Subresource()):
        sys.exit("RenderDoc gave no pixels")


def time_selection(controller, draw):
    start = time.monotonic()
    controller.SetFrameEvent(draw.eventId, False)
    controller.GetPipelineState()
    fetch(controller, color_of(draw) or draw.depthOut)
    return time.monotonic() - start


def time_history(controller, draws):
    image = collections.Counter(filter(None, map(color_of, draws))).most_common(1)[0][0]
    texture = next(each for each in controller.GetTextures() if each.resourceId == image)
    controller.SetFrameEvent([draw for draw in draws if color_of(draw) == image][-1].eventId, False)
    start = time.monotonic()
    controller.PixelHistory(image, texture.width // 2, texture.height // 2, rd.Subresource(),
                            rd.CompType.Typeless)
    return time.monotonic() - start


def read(path, *places):
    rd.InitialiseReplay(rd.GlobalEnvironment(), [])
    start = time.monotonic()
    file = rd.OpenCaptureFile()
    require(file.OpenFile(path, "", None))
    result, controller = file.OpenCapture(rd.ReplayOptions(), None)
    require(result)
    draws = [action for action in walk(controller.GetRootActions())
             if action.flags & rd.ActionFlags.Drawcall
             and (color_of(action) or action.depthOut != rd.ResourceId.Null())]
    fetch(controller, color_of(draws[-1]))
    figures = {"open": time.monotonic() - start, "draws": len(draws)}
    figures["select"] = [time_selection(controller, draws[int(float(place) * (len(draws) - 1))])
                         for place in places]
    figures["memory"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    figures["history"] = time_history(controller, draws)
    print(json.dumps(figures), flush=True)
    controller.Shutdown()
    file.Shutdown()
    rd.ShutdownReplay()


if __name__ == "__main__":
    {"capture": capture, "read": read}[sys.argv[1]](*sys.argv[2:])
