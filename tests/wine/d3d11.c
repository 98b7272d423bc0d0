/* The scene in Direct3D 11. */
#include "tests/wine/scene-dxgi.h"

#include <d3d11.h>

static ID3D11Device *device;
static ID3D11DeviceContext *context;

static ID3D11Buffer *
new_buffer(UINT use, const void *data, UINT size)
{
  D3D11_BUFFER_DESC description = {.ByteWidth = size, .BindFlags = use};
  ID3D11Buffer *buffer;

  CREATE(buffer, ID3D11Device_CreateBuffer(device, &description,
                                           &(D3D11_SUBRESOURCE_DATA){.pSysMem = data}, &buffer));
  return buffer;
}

static void
bind_shaders(void)
{
  static const D3D11_INPUT_ELEMENT_DESC elements[] = {
      {.SemanticName = "POSITION", .Format = DXGI_FORMAT_R32G32B32_FLOAT},
      {.SemanticName = "TEXCOORD", .Format = DXGI_FORMAT_R32G32_FLOAT, .AlignedByteOffset = 12},
  };
  SceneShader vertex = scene_compile("vertex", "vs_4_0"), pixel = scene_compile("pixel", "ps_4_0");
  ID3D11VertexShader *vertex_shader;
  ID3D11PixelShader *pixel_shader;
  ID3D11InputLayout *layout;

  CREATE(vertex_shader,
         ID3D11Device_CreateVertexShader(device, vertex.data, vertex.size, NULL, &vertex_shader));
  CREATE(pixel_shader,
         ID3D11Device_CreatePixelShader(device, pixel.data, pixel.size, NULL, &pixel_shader));
  CREATE(layout,
         ID3D11Device_CreateInputLayout(device, elements, 2, vertex.data, vertex.size, &layout));
  ID3D11DeviceContext_VSSetShader(context, vertex_shader, NULL, 0);
  ID3D11DeviceContext_PSSetShader(context, pixel_shader, NULL, 0);
  ID3D11DeviceContext_IASetInputLayout(context, layout);
}

static void
bind_texture(void)
{
  D3D11_TEXTURE2D_DESC description = {.Width = 2,
                                      .Height = 1,
                                      .MipLevels = 1,
                                      .ArraySize = 1,
                                      .Format = DXGI_FORMAT_B8G8R8A8_UNORM,
                                      .SampleDesc.Count = 1,
                                      .BindFlags = D3D11_BIND_SHADER_RESOURCE};
  D3D11_SUBRESOURCE_DATA data = {.pSysMem = scene_texels, .SysMemPitch = sizeof scene_texels};
  ID3D11ShaderResourceView *view;
  ID3D11Texture2D *texture;

  CREATE(texture, ID3D11Device_CreateTexture2D(device, &description, &data, &texture));
  CREATE(view,
         ID3D11Device_CreateShaderResourceView(device, (ID3D11Resource *)texture, NULL, &view));
  ID3D11DeviceContext_PSSetShaderResources(context, 0, 1, &view);
}

int
main(void)
{
  DXGI_SWAP_CHAIN_DESC description = scene_swap_chain();
  ID3D11Buffer *vertices, *constants[2];
  ID3D11RenderTargetView *target;
  IDXGISwapChain *swap_chain;
  ID3D11Resource *back_buffer;

  CREATE(device, D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0,
                                               D3D11_SDK_VERSION, &description, &swap_chain,
                                               &device, NULL, &context));
  scene_keep(swap_chain);
  scene_keep(context);
  CREATE(back_buffer,
         IDXGISwapChain_GetBuffer(swap_chain, 0, &IID_ID3D11Texture2D, (void **)&back_buffer));
  CREATE(target, ID3D11Device_CreateRenderTargetView(device, back_buffer, NULL, &target));
  bind_shaders();
  bind_texture();
  vertices = new_buffer(D3D11_BIND_VERTEX_BUFFER, scene_vertices, sizeof scene_vertices);
  for (int square = 0; square < 2; square++)
    constants[square] = new_buffer(D3D11_BIND_CONSTANT_BUFFER, scene_constants[square],
                                   sizeof scene_constants[square]);
  ID3D11DeviceContext_IASetVertexBuffers(context, 0, 1, &vertices, &(UINT){sizeof(SceneVertex)},
                                         &(UINT){0});
  ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
  ID3D11DeviceContext_RSSetViewports(context, 1,
                                     (&(D3D11_VIEWPORT){0, 0, SCENE_SIZE, SCENE_SIZE, 0, 1}));
  ID3D11DeviceContext_OMSetRenderTargets(context, 1, &target, NULL);

  for (int frame = 0; frame < SCENE_FRAMES; frame++) {
    ID3D11DeviceContext_ClearRenderTargetView(context, target, scene_background);
    for (int square = 0; square < 2; square++) {
      ID3D11DeviceContext_PSSetConstantBuffers(context, 0, 1, &constants[square]);
      ID3D11DeviceContext_Draw(context, 4, 4 * square);
    }
    CHECK(IDXGISwapChain_Present(swap_chain, 0, 0));
  }
  scene_release();
  return 0;
}
