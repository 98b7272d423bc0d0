/* What a context can do, and the functions that the agent itself calls in it. */
#pragma once

#include "remote/agent/ds-gl-api.h"
#include "remote/agent/util/ds-util.h"

/* Makes the agent use core GL alone, so that its fallbacks can be tested on a capable driver. */
#define DS_ENV_NO_EXTENSIONS "DRAWSCOPE_NO_EXTENSIONS"

/* Name; the GL and GLES versions that have it (0: none); extensions that give it. A feature marked
 * USED is one that a program may be relying on, so it is recognised whatever the switch above says;
 * an OPTIONAL one only helps the agent. */
// clang-format off
#define DS_FEATURES(F) \
  F(ALWAYS, 10, 10, USED, "") \
  F(DESKTOP, 10, 0, USED, "") \
  F(COMPATIBILITY, 0, 0, USED, "") \
  F(FIXED_FUNCTION, 0, 0, USED, "") \
  F(GL3, 30, 30, USED, "") \
  F(DESKTOP_GL3, 30, 0, USED, "") \
  F(GL_1_4, 14, 20, USED, "") \
  F(MULTITEXTURE, 13, 10, USED, "ARB_multitexture") \
  F(TEXTURE_3D, 12, 30, USED, "OES_texture_3D") \
  F(TEXTURE_LEVELS, 12, 30, USED, "") \
  F(TEXTURE_CUBE, 13, 20, USED, "OES_texture_cube_map ARB_texture_cube_map") \
  F(TEXTURE_RECTANGLE, 31, 0, USED, "ARB_texture_rectangle NV_texture_rectangle") \
  F(TEXTURE_ARRAY, 30, 30, USED, "EXT_texture_array") \
  F(TEXTURE_CUBE_ARRAY, 40, 32, USED, "ARB_texture_cube_map_array OES_texture_cube_map_array EXT_texture_cube_map_array") \
  F(TEXTURE_BUFFER, 31, 32, USED, "ARB_texture_buffer_object OES_texture_buffer EXT_texture_buffer") \
  F(TEXTURE_BUFFER_RANGE, 43, 32, USED, "ARB_texture_buffer_range OES_texture_buffer EXT_texture_buffer") \
  F(TEXTURE_MULTISAMPLE, 32, 31, USED, "ARB_texture_multisample") \
  F(TEXTURE_MULTISAMPLE_ARRAY, 32, 32, USED, "ARB_texture_multisample OES_texture_storage_multisample_2d_array") \
  F(TEXTURE_EXTERNAL, 0, 0, USED, "OES_EGL_image_external") \
  F(TEXTURE_SWIZZLE, 33, 30, USED, "ARB_texture_swizzle") \
  F(TEXTURE_COMPARE, 14, 30, USED, "EXT_shadow_samplers") \
  F(TEXTURE_BORDER, 10, 32, USED, "OES_texture_border_clamp EXT_texture_border_clamp") \
  F(TEXTURE_STORAGE, 42, 30, USED, "ARB_texture_storage") \
  F(TEXTURE_TYPES, 30, 31, USED, "ARB_texture_float") \
  F(TEXTURE_NPOT, 10, 30, USED, "OES_texture_npot") \
  F(FLOAT_LINEAR, 10, 0, USED, "OES_texture_float_linear") \
  F(ANISOTROPY, 46, 0, USED, "EXT_texture_filter_anisotropic") \
  F(STENCIL_TEXTURING, 43, 31, USED, "ARB_stencil_texturing") \
  F(LEVEL_QUERY, 10, 31, USED, "") \
  F(SAMPLERS, 33, 30, USED, "ARB_sampler_objects") \
  F(IMAGES, 42, 31, USED, "ARB_shader_image_load_store") \
  F(BUFFERS, 15, 11, USED, "ARB_vertex_buffer_object") \
  F(PIXEL_BUFFERS, 21, 30, USED, "ARB_pixel_buffer_object NV_pixel_buffer_object") \
  F(COPY_BUFFER, 31, 30, USED, "ARB_copy_buffer") \
  F(BUFFER_STORAGE, 44, 0, USED, "ARB_buffer_storage EXT_buffer_storage") \
  F(QUERY_BUFFER, 44, 0, USED, "ARB_query_buffer_object") \
  F(UNIFORM_BLOCKS, 31, 30, USED, "ARB_uniform_buffer_object") \
  F(STORAGE_BLOCKS, 43, 31, USED, "ARB_shader_storage_buffer_object") \
  F(ATOMIC_COUNTERS, 42, 31, USED, "ARB_shader_atomic_counters") \
  F(FEEDBACK, 30, 30, USED, "EXT_transform_feedback") \
  F(FEEDBACK_OBJECTS, 40, 30, USED, "ARB_transform_feedback2") \
  F(INDIRECT, 40, 31, USED, "ARB_draw_indirect") \
  F(INDIRECT_COUNT, 46, 0, USED, "ARB_indirect_parameters") \
  F(VERTEX_ARRAYS, 30, 30, USED, "ARB_vertex_array_object OES_vertex_array_object") \
  F(VERTEX_BINDINGS, 43, 31, USED, "ARB_vertex_attrib_binding") \
  F(DIVISOR, 33, 30, USED, "ARB_instanced_arrays EXT_instanced_arrays ANGLE_instanced_arrays NV_instanced_arrays") \
  F(RESTART, 31, 0, USED, "") \
  F(FIXED_RESTART, 43, 30, USED, "ARB_ES3_compatibility") \
  F(SHADERS, 20, 20, USED, "") \
  F(PIPELINES, 41, 31, USED, "ARB_separate_shader_objects EXT_separate_shader_objects") \
  F(GEOMETRY, 32, 32, USED, "OES_geometry_shader EXT_geometry_shader") \
  F(TESSELLATION, 40, 32, USED, "ARB_tessellation_shader OES_tessellation_shader EXT_tessellation_shader") \
  F(COMPUTE, 43, 31, USED, "ARB_compute_shader") \
  F(DOUBLES, 40, 0, USED, "ARB_gpu_shader_fp64") \
  F(PARALLEL_COMPILE, 0, 0, USED, "KHR_parallel_shader_compile ARB_parallel_shader_compile") \
  F(ARB_VERTEX_PROGRAM, 0, 0, USED, "ARB_vertex_program") \
  F(ARB_FRAGMENT_PROGRAM, 0, 0, USED, "ARB_fragment_program") \
  F(FRAMEBUFFERS, 30, 20, USED, "ARB_framebuffer_object EXT_framebuffer_object OES_framebuffer_object") \
  F(BLIT, 30, 30, USED, "ARB_framebuffer_object EXT_framebuffer_blit NV_framebuffer_blit ANGLE_framebuffer_blit") \
  F(DRAW_BUFFERS, 20, 30, USED, "EXT_draw_buffers NV_draw_buffers") \
  F(READ_BUFFER, 10, 30, USED, "NV_read_buffer") \
  F(INDEXED_MASKS, 30, 32, USED, "OES_draw_buffers_indexed EXT_draw_buffers_indexed") \
  F(INDEXED_BLEND, 40, 32, USED, "ARB_draw_buffers_blend OES_draw_buffers_indexed EXT_draw_buffers_indexed") \
  F(VIEWPORT_ARRAY, 41, 0, USED, "ARB_viewport_array OES_viewport_array") \
  F(SRGB_CONTROL, 30, 0, USED, "ARB_framebuffer_sRGB EXT_framebuffer_sRGB EXT_sRGB_write_control") \
  F(DEPTH_CLAMP, 32, 0, USED, "ARB_depth_clamp EXT_depth_clamp") \
  F(DEPTH_BOUNDS, 0, 0, USED, "EXT_depth_bounds_test") \
  F(CLIP_CONTROL, 45, 0, USED, "ARB_clip_control EXT_clip_control") \
  F(CLIP_DISTANCES, 10, 0, USED, "EXT_clip_cull_distance") \
  F(PROVOKING_VERTEX, 32, 0, USED, "ARB_provoking_vertex") \
  F(SAMPLE_SHADING, 40, 32, USED, "ARB_sample_shading OES_sample_shading") \
  F(READ_CLAMP, 30, 0, USED, "ARB_color_buffer_float") \
  F(PACK_ROWS, 10, 30, USED, "NV_pack_subimage") \
  F(PACK_INVERT, 0, 0, USED, "MESA_pack_invert") \
  F(PACK_REVERSE, 0, 0, USED, "ANGLE_pack_reverse_row_order") \
  F(MULTIVIEW, 0, 0, USED, "OVR_multiview") \
  F(PIXEL_LOCAL_STORAGE, 0, 0, USED, "EXT_shader_pixel_local_storage") \
  F(PROTECTED_TEXTURES, 0, 0, USED, "EXT_protected_textures") \
  F(DIRECT_ACCESS, 45, 0, USED, "ARB_direct_state_access") \
  F(DEBUG, 43, 32, USED, "KHR_debug") \
  F(DEBUG_LABEL, 0, 0, USED, "EXT_debug_label") \
  F(PROGRAM_INTERFACE, 43, 31, USED, "ARB_program_interface_query") \
  F(SAMPLE_COUNTS, 15, 0, OPTIONAL, "ARB_occlusion_query") \
  F(ANY_SAMPLES, 33, 30, USED, "ARB_occlusion_query2") \
  F(CONSERVATIVE_SAMPLES, 43, 30, USED, "ARB_ES3_compatibility") \
  F(QUERIES, 15, 30, OPTIONAL, "EXT_occlusion_query_boolean") \
  F(PIPELINE_STATISTICS, 46, 0, OPTIONAL, "ARB_pipeline_statistics_query") \
  F(TIMERS, 33, 0, OPTIONAL, "ARB_timer_query EXT_disjoint_timer_query") \
  F(NVX_MEMORY, 0, 0, OPTIONAL, "NVX_gpu_memory_info") \
  F(ATI_MEMORY, 0, 0, OPTIONAL, "ATI_meminfo") \
  F(SKIP_DECODE, 0, 0, OPTIONAL, "EXT_texture_sRGB_decode") \
  F(PERF_MONITOR, 0, 0, OPTIONAL, "AMD_performance_monitor") \
  F(PERF_QUERY, 0, 0, OPTIONAL, "INTEL_performance_query") \
  F(DEVICE_UUID, 0, 0, OPTIONAL, "EXT_memory_object EXT_semaphore") \
  F(READ_DEPTH, 10, 0, OPTIONAL, "NV_read_depth") \
  F(READ_STENCIL, 10, 0, OPTIONAL, "NV_read_stencil")

/* Each function with the feature that brings it, which decides the suffix of its name. */
#define DS_OWN_FUNCTIONS(F) \
  F(DebugMessageCallback, DEBUG) F(GetPointervKHR, ALWAYS) F(GetQueryObjectui64v, TIMERS) \
  F(QueryCounter, TIMERS) \
  F(BeginPerfMonitorAMD, ALWAYS) F(DeletePerfMonitorsAMD, ALWAYS) F(EndPerfMonitorAMD, ALWAYS) \
  F(GenPerfMonitorsAMD, ALWAYS) F(GetPerfMonitorCounterDataAMD, ALWAYS) \
  F(GetPerfMonitorCounterInfoAMD, ALWAYS) F(GetPerfMonitorCounterStringAMD, ALWAYS) \
  F(GetPerfMonitorCountersAMD, ALWAYS) F(GetPerfMonitorGroupStringAMD, ALWAYS) \
  F(GetPerfMonitorGroupsAMD, ALWAYS) F(SelectPerfMonitorCountersAMD, ALWAYS) \
  F(BeginPerfQueryINTEL, ALWAYS) F(CreatePerfQueryINTEL, ALWAYS) F(DeletePerfQueryINTEL, ALWAYS) \
  F(EndPerfQueryINTEL, ALWAYS) F(GetFirstPerfQueryIdINTEL, ALWAYS) \
  F(GetNextPerfQueryIdINTEL, ALWAYS) F(GetPerfCounterInfoINTEL, ALWAYS) \
  F(GetPerfQueryDataINTEL, ALWAYS) F(GetPerfQueryInfoINTEL, ALWAYS) \
  F(GetUnsignedBytei_vEXT, ALWAYS) \
  F(ActiveShaderProgram, PIPELINES) F(BindBufferBase, UNIFORM_BLOCKS) \
  F(BindBufferRange, UNIFORM_BLOCKS) F(BlendEquation, GL_1_4) F(BlendEquationSeparate, SHADERS) \
  F(BlendEquationSeparatei, INDEXED_BLEND) F(BlendEquationi, INDEXED_BLEND) F(BlendFunc, ALWAYS) \
  F(BlendFuncSeparate, GL_1_4) F(BlendFuncSeparatei, INDEXED_BLEND) F(BufferSubData, BUFFERS) \
  F(Clear, ALWAYS) F(ClearColor, ALWAYS) F(ColorMask, ALWAYS) F(ColorMaski, INDEXED_MASKS) \
  F(ColorPointer, ALWAYS) F(CullFace, ALWAYS) F(DepthFunc, ALWAYS) F(DepthMask, ALWAYS) \
  F(DrawElements, ALWAYS) F(DrawElementsInstanced, DIVISOR) F(Fogfv, ALWAYS) F(FrontFace, ALWAYS) \
  F(NormalPointer, ALWAYS) F(PauseTransformFeedback, FEEDBACK_OBJECTS) F(PolygonMode, DESKTOP) \
  F(ResumeTransformFeedback, FEEDBACK_OBJECTS) F(SamplerParameterf, SAMPLERS) \
  F(ScissorIndexed, ALWAYS) F(TexCoordPointer, ALWAYS) F(TexImage1D, DESKTOP) \
  F(TexImage3D, TEXTURE_3D) F(TexParameterf, ALWAYS) F(VertexPointer, ALWAYS) \
  F(ViewportIndexedf, ALWAYS) \
  F(ActiveTexture, MULTITEXTURE) F(AttachShader, SHADERS) F(BeginQuery, QUERIES) \
  F(BindAttribLocation, SHADERS) F(BindBuffer, BUFFERS) F(BindFramebuffer, FRAMEBUFFERS) \
  F(BindRenderbuffer, FRAMEBUFFERS) F(BindTexture, ALWAYS) F(BindVertexArray, VERTEX_ARRAYS) \
  F(BlitFramebuffer, BLIT) F(BufferData, BUFFERS) F(CheckFramebufferStatus, FRAMEBUFFERS) \
  F(ClampColor, READ_CLAMP) F(ClientActiveTexture, MULTITEXTURE) F(CompileShader, SHADERS) \
  F(CopyBufferSubData, COPY_BUFFER) F(CreateProgram, SHADERS) F(CreateShader, SHADERS) \
  F(DeleteBuffers, BUFFERS) F(DeleteFramebuffers, FRAMEBUFFERS) F(DeleteProgram, SHADERS) \
  F(DeleteQueries, QUERIES) F(DeleteRenderbuffers, FRAMEBUFFERS) F(DeleteShader, SHADERS) \
  F(DeleteTextures, ALWAYS) F(DeleteVertexArrays, VERTEX_ARRAYS) F(Disable, ALWAYS) \
  F(Disablei, INDEXED_MASKS) F(DrawArrays, ALWAYS) F(DrawBuffer, DESKTOP) F(Enable, ALWAYS) \
  F(Enablei, INDEXED_MASKS) F(EnableVertexAttribArray, SHADERS) \
  F(EndQuery, QUERIES) F(Finish, ALWAYS) F(FramebufferRenderbuffer, FRAMEBUFFERS) \
  F(FramebufferTexture1D, FRAMEBUFFERS) F(FramebufferTexture2D, FRAMEBUFFERS) \
  F(FramebufferTexture3D, TEXTURE_3D) F(FramebufferTextureLayer, TEXTURE_ARRAY) \
  F(GenBuffers, BUFFERS) F(GenFramebuffers, FRAMEBUFFERS) F(GenQueries, QUERIES) \
  F(GenRenderbuffers, FRAMEBUFFERS) F(GenTextures, ALWAYS) F(GenVertexArrays, VERTEX_ARRAYS) \
  F(GetActiveAttrib, SHADERS) F(GetActiveUniform, SHADERS) \
  F(GetActiveUniformBlockName, UNIFORM_BLOCKS) F(GetActiveUniformBlockiv, UNIFORM_BLOCKS) \
  F(GetActiveUniformsiv, UNIFORM_BLOCKS) F(GetAttachedShaders, SHADERS) \
  F(GetAttribLocation, SHADERS) F(GetBooleani_v, GL3) F(GetBufferParameteriv, BUFFERS) \
  F(GetBufferSubData, BUFFERS) F(GetClipPlane, DESKTOP) F(GetError, ALWAYS) \
  F(GetFloati_v, VIEWPORT_ARRAY) F(GetFloatv, ALWAYS) \
  F(GetFramebufferAttachmentParameteriv, FRAMEBUFFERS) F(GetIntegeri_v, GL3) \
  F(GetInteger64i_v, GL3) F(GetIntegerv, ALWAYS) F(GetLightfv, ALWAYS) F(GetMaterialfv, ALWAYS) \
  F(GetObjectLabel, DEBUG) F(GetObjectLabelEXT, ALWAYS) F(GetPointerv, ALWAYS) \
  F(GetProgramEnvParameterfvARB, ALWAYS) F(GetProgramInfoLog, SHADERS) \
  F(GetProgramInterfaceiv, PROGRAM_INTERFACE) F(GetProgramLocalParameterfvARB, ALWAYS) \
  F(GetProgramPipelineiv, PIPELINES) F(GetProgramResourceName, PROGRAM_INTERFACE) \
  F(GetProgramResourceiv, PROGRAM_INTERFACE) F(GetProgramStringARB, ALWAYS) \
  F(GetProgramiv, SHADERS) F(GetProgramivARB, ALWAYS) F(GetQueryObjectuiv, QUERIES) \
  F(GetQueryiv, QUERIES) F(GetRenderbufferParameteriv, FRAMEBUFFERS) \
  F(GetSamplerParameterfv, SAMPLERS) F(GetShaderInfoLog, SHADERS) F(GetShaderSource, SHADERS) \
  F(GetShaderiv, SHADERS) F(GetString, ALWAYS) F(GetStringi, GL3) F(GetTexEnvfv, ALWAYS) \
  F(GetTexGeniv, DESKTOP) F(GetTexImage, DESKTOP) F(GetTexLevelParameteriv, LEVEL_QUERY) \
  F(GetTexParameterfv, ALWAYS) F(GetTexParameteriv, ALWAYS) \
  F(GetTextureParameteriv, DIRECT_ACCESS) F(GetTransformFeedbackVarying, FEEDBACK) \
  F(GetUniformLocation, SHADERS) F(GetUniformdv, DOUBLES) F(GetUniformfv, SHADERS) \
  F(GetUniformi64vARB, ALWAYS) F(GetUniformiv, SHADERS) F(GetUniformuiv, GL3) \
  F(GetVertexAttribIiv, GL3) F(GetVertexAttribPointerv, SHADERS) F(GetVertexAttribfv, SHADERS) \
  F(GetVertexAttribiv, SHADERS) F(IsBuffer, BUFFERS) F(IsEnabled, ALWAYS) \
  F(IsEnabledi, INDEXED_MASKS) F(IsFramebuffer, FRAMEBUFFERS) F(IsProgram, SHADERS) \
  F(IsRenderbuffer, FRAMEBUFFERS) F(IsShader, SHADERS) F(IsTexture, ALWAYS) \
  F(LinkProgram, SHADERS) F(MapBufferRange, GL3) F(MemoryBarrier, IMAGES) F(PixelStorei, ALWAYS) \
  F(PixelTransferf, DESKTOP) F(ReadBuffer, READ_BUFFER) F(ReadPixels, ALWAYS) \
  F(RenderbufferStorage, FRAMEBUFFERS) F(Scissor, ALWAYS) F(ShaderSource, SHADERS) F(TexImage2D, ALWAYS) \
  F(TexImage2DMultisample, TEXTURE_MULTISAMPLE) F(TexParameteri, ALWAYS) \
  F(TexStorage2D, TEXTURE_STORAGE) F(Uniform4f, SHADERS) F(UnmapBuffer, BUFFERS) \
  F(UseProgram, SHADERS) F(VertexAttribPointer, SHADERS) F(Viewport, ALWAYS)
// clang-format on

typedef enum {
#define DS_FEATURE_ID(name, ...) DS_HAS_##name,
  DS_FEATURES(DS_FEATURE_ID)
#undef DS_FEATURE_ID
  DS_N_FEATURES
} DsFeature;

typedef struct {
  bool es;
  int version; /* 33 for 3.3 */
  bool has[DS_N_FEATURES];

  /* Only those of the context's features may be called. */
#define DS_FUNCTION_FIELD(name, feature) DsProc_##name name;
  DS_OWN_FUNCTIONS(DS_FUNCTION_FIELD)
#undef DS_FUNCTION_FIELD
} DsGl;

/* Examines the current context, and raises no GL error. Returns its extensions, separated by
 * spaces, for the caller to free; NULL if the context cannot be used. */
char *ds_gl_examine(DsGl *gl, DsProc (*resolve)(const char *name));
