"""What the wrappers do for the counters, beside what rules.py has them do."""

import re
from dataclasses import dataclass

from registry import Command


@dataclass(frozen=True)
class Count:
    """`pattern` matches a stem. `before` and `after` run around the call, if `when` holds.

    In all three, {name} is the argument that the registry calls so, and {0}, {1}... go in order.
    """

    pattern: str
    before: str = ""
    after: str = ""
    when: str = ""


# What stands in for an argument that a function of a family lacks.
DEFAULTS = {"height": "1", "depth": "1", "samples": "0", "target": "0", "buffer": "0", "data": "0",
            "texture": "0", "renderbuffer": "0", "levels": "1", "type": "0", "format": "0"}
ALIASES = {"internalFormat": "internalformat", "bits": "data", "pixels": "data",
           "lod": "level", "colorSamples": "samples"}

TEXTURE = "(Tex|Texture|MultiTex)"
PIXEL_BYTES = "ds_pixel_bytes({format}, {type}, {width}, {height}, {depth})"
STEP_ASIDE = {"before": "ds_debug_output_step_aside()", "after": "ds_debug_output_step_in()"}
STATE = """
    ActiveTexture AlphaFuncx? Blend(Color|Equation.*|Func.*) ClampColor ClientActiveTexture
    ClipControl ClipPlane[fx]? Clear(Color|Depth|Stencil)[fx]? ColorMask.* ColorMaterial CullFace
    Depth(Bounds|Func|Mask|Range.*) (Dis|En)able(i|Indexed|ClientState|Vertex.*)? DrawBuffers?
    Fog[fix]v? FrontFace Hint Light(Model)?[fix]v? LineStipple LineWidthx? LogicOp Material[fix]v?
    MinSampleShading PatchParameter.* PixelStore[fi] PointParameter.* PointSizex? Polygon.*
    PrimitiveRestartIndex ProvokingVertex ReadBuffer Sample(Coveragex?|Maski) SamplerParameter.*
    Scissor.* ShadeModel Stencil(Func|Mask|Op)(Separate)? (Tex|Texture)Parameter.* Tex(Env|Gen).*
    Viewport.* Bind(Buffers?(Base|Range)?|ImageTextures?|Samplers?|VertexArray|VertexBuffers?)
    Bind(Renderbuffer|TransformFeedback) VertexAttrib([IL]?(Pointer|Format)|Binding|Divisor)
    (Vertex|Normal|(Secondary)?Color|TexCoord|FogCoord)Pointer Pop(Client)?Attrib
"""


def _add(counter: str, amount: str = "1") -> str:
    return f"ds_count(DS_COUNTER_{counter}, {amount})"


def _wait(pattern: str) -> Count:
    return Count(pattern, "double began = ds_wait_begin()", "ds_wait_end(began, true)")


# Every row that matches applies.
COUNTS = [
    # Draws and other work
    Count("DrawArrays", _add("ARRAY_DRAWS")),
    Count("Draw(Range)?Elements(BaseVertex)?", _add("INDEXED_DRAWS")),
    Count("Draw(Arrays|Elements)Instanced.*", _add("INSTANCED_DRAWS")),
    Count("Rect[dfisx]v?|DrawPixels|DrawTex[fisx]v?", _add("IMMEDIATE_DRAWS")),
    Count("DispatchCompute.*", _add("DISPATCHES")),
    Count("Clear|Clear(Buffer|NamedFramebuffer)(fi|fv|iv|uiv)", _add("CLEARS")),
    Count("CompileShader(Include)?|CreateShaderProgramv|ProgramString|SpecializeShader",
          _add("SHADER_COMPILES")),
    Count("LinkProgram|CreateShaderProgramv|ProgramBinary", _add("PROGRAM_LINKS")),

    # State
    Count("|".join(STATE.split()), _add("STATE_CHANGES")),
    Count("(Program)?Uniform([1-4]|Matrix|Handle).*|Program(Env|Local)Parameters?4.*",
          _add("UNIFORM_UPDATES")),
    Count("UseProgram(Object)?|BindProgram(Pipeline)?", _add("PROGRAM_SWITCHES")),
    Count("BindTextures?|BindTextureUnit|BindMultiTexture", _add("TEXTURE_SWITCHES")),
    Count("BindFramebuffer", _add("FRAMEBUFFER_SWITCHES")),
    Count("BindFramebuffer", "ds_gpu_time_fence_pass({0})",
          when="ds_thread.context->timing.fences_passes"),

    # Transfers and sizes
    Count(TEXTURE + "(Sub)?Image[123]D", f"ds_track_texture_upload({{data}}, {PIXEL_BYTES})"),
    Count(f"Compressed{TEXTURE}(Sub)?Image[123]D", "ds_track_texture_upload({data}, {imageSize})"),
    Count("(Named)?Buffer(Data|Storage)",
          "ds_track_buffer_size({target}, {buffer}, {size}, {data})"),
    Count("(Named)?BufferSubData", _add("BUFFER_BYTES_UPLOADED", "{2}")),
    Count("FlushMapped(Named)?BufferRange", _add("BUFFER_BYTES_UPLOADED", "{2}")),
    Count("Map(Named)?BufferRange", "ds_track_mapped_range({2}, {3})"),
    Count("Map(Named)?Buffer", "ds_track_mapped_buffer({target}, {buffer}, {1})"),
    Count("Get(Named)?BufferSubData", _add("BYTES_READ_BACK", "{2}")),
    Count("Readn?Pixels|GetTextureSubImage", _add("BYTES_READ_BACK", PIXEL_BYTES)),
    Count("Getn?(Compressed)?(Tex|Texture)Image",
          "ds_track_texture_readback({target}, {texture}, {level}, {format}, {type})"),
    Count("(Named)?RenderbufferStorage(Multisample.*)?", "ds_track_renderbuffer_size("
          "{renderbuffer}, {internalformat}, {width}, {height}, {samples})"),
    Count("Tex(ture)?Storage([123]D|[23]DMultisample)|TexImage[23]DMultisample",
          after="ds_track_texture_storage({target}, {texture}, {levels}, {internalformat}, "
          "&(DsLevelSize){{{width}, {height}, {depth}, DS_ALL_FACES}}, {samples})"),

    # Creations that have no storage
    Count("(Gen|Create)Framebuffers", _add("FRAMEBUFFERS_CREATED", "{0}")),
    Count("(Gen|Create)VertexArrays", _add("VERTEX_ARRAYS_CREATED", "{0}")),
    Count("(Gen|Create)Samplers", _add("SAMPLERS_CREATED", "{0}")),
    Count("CreateShader(Object)?", _add("SHADERS_CREATED")),
    Count("CreateProgram(Object)?|CreateShaderProgramv", _add("PROGRAMS_CREATED")),
    Count("GenPrograms", _add("PROGRAMS_CREATED", "{0}")),

    # Waits
    _wait("Finish|FinishFence|ClientWaitSync|GetQueryObject.*|Readn?Pixels|Get(Named)?BufferSubData"
          f"|Getn?(Compressed)?{TEXTURE}(Sub)?Image"),

    # The agent's queries and debug output keep out of the program's way
    Count("(Begin|End)Query(Indexed)?|GetQuery(Indexed)?iv", "ds_queries_yield_target({target})"),
    Count("BeginQuery(Indexed)?|QueryCounter", "ds_queries_yield_names(1, &{id})"),
    Count("DeleteQueries", "ds_queries_yield_names({0}, {1})"),
    Count("IsQuery", after="result = result && !ds_queries_owns({0})"),
    Count("Get(Boolean|Integer|Integer64|Float)v", when="{0} == GL_GPU_DISJOINT_EXT",
          after="if (GL.es && HAS(TIMERS) && {1}) *{1} = ds_queries_share_disjoint(*{1} != 0)"),
    Count("Enable|Disable|IsEnabled|Get(Boolean|Integer|Integer64|Float|Double)v",
          when="{0} == GL_DEBUG_OUTPUT", **STEP_ASIDE),
    Count("GetPointerv", when="{0} == GL_DEBUG_CALLBACK_FUNCTION || "
          "{0} == GL_DEBUG_CALLBACK_USER_PARAM", **STEP_ASIDE),
    Count("DebugMessageCallback", **STEP_ASIDE),
]

_PATTERNS = [re.compile(count.pattern) for count in COUNTS]


def counts_for(command: Command) -> list[Count]:
    """The rows that apply to a function, with its arguments (a0, a1...) filled in."""
    names = [f"a{i}" for i in range(len(command.parameters))]
    by_name = {**DEFAULTS, **{ALIASES.get(p.name, p.name): name
                              for p, name in zip(command.parameters, names)}}
    return [Count(count.pattern, *(text.format(*names, **by_name)
                                   for text in (count.before, count.after, count.when)))
            for pattern, count in zip(_PATTERNS, COUNTS) if pattern.fullmatch(command.stem)]
