/* The scene in Direct3D 9, with the fixed-function pipeline. */
#include "tests/wine/scene.h"

#include <d3d9.h>

int
main(void)
{
  D3DPRESENT_PARAMETERS parameters = {
      .Windowed = TRUE, .SwapEffect = D3DSWAPEFFECT_DISCARD, .BackBufferFormat = D3DFMT_X8R8G8B8};
  IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
  IDirect3DDevice9 *device;
  IDirect3DTexture9 *texture;
  D3DLOCKED_RECT locked;

  CREATE(direct3d, direct3d ? S_OK : E_FAIL);
  CREATE(device,
         IDirect3D9_CreateDevice(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, scene_open_window(),
                                 D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters, &device));
  CREATE(texture, IDirect3DDevice9_CreateTexture(device, 2, 1, 1, 0, D3DFMT_A8R8G8B8,
                                                 D3DPOOL_MANAGED, &texture, NULL));
  CHECK(IDirect3DTexture9_LockRect(texture, 0, &locked, NULL, 0));
  memcpy(locked.pBits, scene_texels, sizeof scene_texels);
  CHECK(IDirect3DTexture9_UnlockRect(texture, 0));
  IDirect3DDevice9_SetTexture(device, 0, (IDirect3DBaseTexture9 *)texture);
  IDirect3DDevice9_SetRenderState(device, D3DRS_LIGHTING, FALSE);
  IDirect3DDevice9_SetRenderState(device, D3DRS_TEXTUREFACTOR, 0xffff0000);
  IDirect3DDevice9_SetTextureStageState(device, 0, D3DTSS_COLOROP, D3DTOP_SELECTARG1);
  IDirect3DDevice9_SetFVF(device, D3DFVF_XYZ | D3DFVF_TEX1);

  for (int frame = 0; frame < SCENE_FRAMES; frame++) {
    CHECK(IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET, 0xff0000ff, 1, 0));
    CHECK(IDirect3DDevice9_BeginScene(device));
    for (int square = 0; square < 2; square++) {
      IDirect3DDevice9_SetTextureStageState(device, 0, D3DTSS_COLORARG1,
                                            square ? D3DTA_TEXTURE : D3DTA_TFACTOR);
      CHECK(IDirect3DDevice9_DrawPrimitiveUP(device, D3DPT_TRIANGLESTRIP, 2,
                                             &scene_vertices[4 * square], sizeof(SceneVertex)));
    }
    CHECK(IDirect3DDevice9_EndScene(device));
    CHECK(IDirect3DDevice9_Present(device, NULL, NULL, NULL, NULL));
  }
  scene_release();
  return 0;
}
