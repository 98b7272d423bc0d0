"""The GL calls that mean something to the agent. All others are only passed on and listed."""

import re
from dataclasses import dataclass

from registry import Command


@dataclass(frozen=True)
class Rule:
    """`pattern` matches a stem or a full name. `role` is a DsRole, for a captured frame.

    `before` and `after` run around every call and `instead` replaces it; in them {0}, {1}... are
    its arguments, `real` is the driver's function and `result` what that returned.
    """

    pattern: str
    role: str = "NONE"
    before: str = ""
    after: str = ""
    instead: str = ""


EVENT = "ds_count_event()"
UPLOAD = "ds_count_upload()"
UNCOUNTED = "ds_count_unknown_draw()"
VERTEX = "ds_count_vertex()"
SCALARS = "(b|s|i|f|d|x|h|ub|us|ui)v?"


def _image(arguments: str, role: str = "TEXTURE_IMAGE") -> dict[str, str]:
    return {"role": role, "before": f"{UPLOAD}; ds_track_before_image()",
            "after": f"ds_track_texture_image({arguments})"}


def _delete(kind: str, role: str = "NONE") -> dict[str, str]:
    return {"role": role, "after": f"ds_track_delete(DS_OBJECT_{kind}, {{0}}, {{1}})"}


# The first rule that matches applies.
RULES = [
    # Draws
    Rule("DrawArrays", "DRAW", "ds_count_draw({0}, {2}, 1)"),
    Rule("DrawArraysInstanced(BaseInstance)?", "DRAW", "ds_count_draw({0}, {2}, {3})"),
    Rule("DrawElements(BaseVertex)?", "DRAW", "ds_count_draw({0}, {1}, 1)"),
    Rule("DrawElementsInstanced.*", "DRAW", "ds_count_draw({0}, {1}, {4})"),
    Rule("DrawRangeElements(BaseVertex)?", "DRAW", "ds_count_draw({0}, {3}, 1)"),
    Rule("MultiDrawArrays", "MULTI_DRAW", after="ds_count_multi_draw({0}, {2}, {3})"),
    Rule("MultiDrawElements(BaseVertex)?", "MULTI_DRAW",
         after="ds_count_multi_draw({0}, {1}, {4})"),
    Rule("(Multi)?Draw(Arrays|Elements)Indirect(Count)?", "INDIRECT_DRAW", UNCOUNTED),
    Rule("DrawTransformFeedback.*|(Multi)?Draw(Mesh|Commands|(Range)?ElementArray).*"
         "|MultiModeDraw.*|MultiDraw.*Bindless.*|EvalMesh[12]|DrawTexture|DrawVkImage",
         "OPAQUE_DRAW", UNCOUNTED),
    Rule("Rect[dfisx]v?", "RECT", "ds_count_draw(GL_QUADS, 4, 1)"),
    Rule("DrawPixels|DrawTex[fisx]v?", "DRAW_PIXELS", "ds_count_draw(GL_POINTS, 0, 1)"),
    Rule("Bitmap|CopyPixels|Accum|(Cover|Stencil|StencilThenCover)(Fill|Stroke)Path(Instanced)?",
         "PIXELS", EVENT),
    Rule("PatchParameteri", after="ds_count_set_patch({0}, {1})"),

    # Immediate mode and display lists
    Rule("Begin", "BEGIN", "ds_count_begin({0})"),
    Rule("End", "END", after="ds_count_end()"),
    Rule("Vertex[234]" + SCALARS, "ATTRIBUTE", VERTEX),
    Rule("VertexAttrib[IL]?[1-4]N?" + SCALARS, "ATTRIBUTE", "if ({0} == 0) " + VERTEX),
    Rule("((Secondary)?Color|Normal|(Multi)?TexCoord|FogCoord)[1-4]?" + SCALARS, "ATTRIBUTE"),
    Rule("ArrayElement", "ARRAY_ELEMENT", VERTEX),
    Rule("EvalCoord.*|EvalPoint.*|VertexP[234]uiv?", before=VERTEX),
    Rule("NewList", after="ds_track_new_list({0}, {1})"),
    Rule("EndList", "END_LIST", after="ds_track_end_list()"),
    Rule("CallList", "CALL_LIST", after="ds_track_call_list({0})"),
    Rule("CallLists", "CALL_LIST", after="ds_track_call_lists({0}, {1}, {2})"),
    Rule("DeleteLists", after="ds_track_delete_lists({0}, {1})"),

    # Other events
    Rule("Clear|Clear(Buffer|NamedFramebuffer)(fi|fv|iv|uiv)", "CLEAR", EVENT),
    Rule("Blit(Named)?Framebuffer", "BLIT", EVENT),
    Rule("DispatchCompute.*", "DISPATCH", EVENT),
    Rule("Readn?Pixels", "READ_PIXELS", EVENT),
    Rule("Getn?(Compressed)?(Tex|Texture|MultiTex)(Sub)?Image", "READ_TEXTURE", EVENT),
    Rule("Invalidate(Sub)?Framebuffer|InvalidateNamedFramebuffer(Sub)?Data|DiscardFramebuffer",
         "INVALIDATE", EVENT),
    Rule("InvalidateTex(Sub)?Image", "INVALIDATE_TEXTURE", EVENT),
    Rule("CopyImageSubData", "COPY_IMAGE", UPLOAD),

    # Textures and renderbuffers
    Rule("TexImage1D", **_image("{0}, {1}, {2}, {6}, {3}, 1, 1")),
    Rule("TexImage2D", **_image("{0}, {1}, {2}, {7}, {3}, {4}, 1")),
    Rule("TexImage3D", **_image("{0}, {1}, {2}, {8}, {3}, {4}, {5}")),
    Rule("CompressedTexImage1D", **_image("{0}, {1}, {2}, 0, {3}, 1, 1")),
    Rule("CompressedTexImage2D", **_image("{0}, {1}, {2}, 0, {3}, {4}, 1")),
    Rule("CompressedTexImage3D", **_image("{0}, {1}, {2}, 0, {3}, {4}, {5}")),
    Rule("CopyTexImage1D", **_image("{0}, {1}, {2}, 0, {5}, 1, 1", "COPY_TEXTURE")),
    Rule("CopyTexImage2D", **_image("{0}, {1}, {2}, 0, {5}, {6}, 1", "COPY_TEXTURE")),
    Rule("(Compressed)?(Texture|MultiTex)Image[123]D", "TEXTURE_IMAGE", UPLOAD),
    Rule("(Compressed)?(Tex|Texture|MultiTex)SubImage[123]D", "TEXTURE_IMAGE", UPLOAD),
    Rule("ClearTex(Sub)?Image", "CLEAR_TEXTURE", UPLOAD),
    Rule("Copy(Tex|Texture|MultiTex)(Sub)?Image[123]D", "COPY_TEXTURE", UPLOAD),
    Rule("GenerateMipmap", "MIPMAP", UPLOAD, "ds_track_mipmap({0})"),
    Rule("Generate(Texture|MultiTex)Mipmap", "MIPMAP", UPLOAD),
    Rule("TextureView", "STORAGE", after="ds_track_texture_view({0}, {1}, {2})"),
    Rule("EGLImageTarget(Texture2D|TexStorage)", "STORAGE", after="ds_track_egl_image({0}, {1})"),
    Rule("FramebufferTextureLayer", after="ds_track_layer({0}, {1}, {4})"),
    Rule("NamedFramebufferTextureLayer", after="ds_track_named_layer({0}, {1}, {4})"),
    Rule("FramebufferTexture2DMultisample",
         after="ds_track_implicit_resolve(DS_OBJECT_TEXTURE, {3}, {5})"),
    Rule("glRenderbufferStorageMultisample(EXT|IMG)", "STORAGE",
         after="ds_track_implicit_renderbuffer({1})"),
    Rule("TexImage[23]DMultisample", "STORAGE"),
    Rule("Tex(ture)?Storage.*|.*RenderbufferStorage.*|(Multi)?Tex(ture)?Buffer(Range)?", "STORAGE"),
    Rule("BindTexture|IsTexture", "TEXTURE_NAME"),
    Rule("(Named)?FramebufferTexture(2D)?", "ATTACH"),
    Rule("DeleteTextures", **_delete("TEXTURE", "DELETE_IMAGE")),
    Rule("DeleteRenderbuffers", **_delete("RENDERBUFFER", "DELETE_IMAGE")),
    Rule("DeleteFramebuffers", **_delete("FRAMEBUFFER")),
    Rule("DeleteSamplers", **_delete("SAMPLER")),
    Rule("DeleteVertexArrays", **_delete("VERTEX_ARRAY")),
    Rule("DeleteProgramPipelines", **_delete("PIPELINE")),

    # Buffers
    Rule("BufferData", "BUFFER_WRITE", after="ds_track_buffer_data({0}, {1}, {2})"),
    Rule("BufferSubData", "BUFFER_WRITE", after="ds_track_buffer_sub_data({0}, {1}, {2}, {3})"),
    Rule("MapBuffer", "BUFFER_WRITE", after="ds_track_map({0}, 0, -1, result)"),
    Rule("MapBufferRange", "BUFFER_WRITE", after="ds_track_map({0}, {1}, {2}, result)"),
    Rule("UnmapBuffer", "BUFFER_WRITE", "ds_track_unmap({0})"),
    Rule("(Clear|Copy|Invalidate)?(Named)?(Copy)?Buffer(Sub)?Data|(Named)?BufferStorage.*"
         "|(Map|Unmap)NamedBuffer(Range)?|GetQueryBufferObject.*", "BUFFER_WRITE"),
    Rule("GetQueryObject.*", "QUERY_RESULT"),
    Rule("DeleteBuffers", **_delete("BUFFER")),

    # Programs
    Rule("CompileShader(Include)?", after="ds_track_compile({0})"),
    Rule("BindAttribLocation", after="ds_track_bind_attribute({0}, {1}, {2})"),
    Rule("LinkProgram", after="ds_track_link({0}); ds_experiments_note_link({0})"),
    Rule("CreateShaderProgramv", after="ds_track_shader_program(result, {0}, {1}, {2}); "
         "ds_experiments_note_link(result)"),
    Rule("ProgramBinary", instead="ds_track_program_binary(real, {0}, {1}, {2}, {3})"),
    Rule("DeleteShader|DeleteProgram|DeleteObject", after="ds_track_delete_program({0})"),
    Rule("glIsProgram", after="result = result && !ds_track_is_variant({0})"),
    Rule("UseProgram(Object)?", after="ds_track_use_program({0})"),
    Rule("Uniform([1-4]|Matrix|Handle).*", before="ds_track_uniform({0})"),
    Rule("ProgramUniform([1-4]|Matrix|Handle).*", before="ds_track_program_uniform({0}, {1})"),

    # Errors, markers and the ends of frames
    Rule("GetError", "GET_ERROR", instead="ds_track_get_error(real())"),
    Rule("GetStringi?", "GET_STRING"),
    Rule("Get(Integer|Integer64|Float|Double)v", "GET_NUMBER"),
    Rule("GenPerfMonitors|CreatePerfQuery", before="ds_monitors_yield()"),
    Rule("BeginConditionalRender", after="ds_track_conditional_render(true)"),
    Rule("EndConditionalRender", after="ds_track_conditional_render(false)"),
    Rule("BeginTransformFeedback", after="ds_track_feedback(true)"),
    Rule("EndTransformFeedback", after="ds_track_feedback(false)"),
    Rule("PushDebugGroup", after="ds_track_push_group({3}, {2})"),
    Rule("PushGroupMarker", after="ds_track_push_group({1}, {0} ? {0} : -1)"),
    Rule("PopDebugGroup|PopGroupMarker", after="ds_track_pop_group()"),
    Rule("Finish", "FINISH"),
    Rule("Flush", "FLUSH"),
    Rule("FrameTerminator|InsertEventMarker|StringMarker|DebugMessageInsert", "MARKER"),
]

# These roles can end a frame, so their wrappers also ask the frame clock.
DELIMITER_ROLES = {"CLEAR", "FINISH", "FLUSH", "MARKER"}

_PATTERNS = [re.compile(rule.pattern) for rule in RULES]


def rule_for(command: Command) -> Rule:
    for pattern, rule in zip(_PATTERNS, RULES):
        if pattern.fullmatch(command.stem) or pattern.fullmatch(command.name):
            return rule
    return Rule("")
