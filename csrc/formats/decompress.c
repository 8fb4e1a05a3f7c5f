/* Decompression into a buffer of the size that the map declares, so that a stream cannot run away. */
#include "formats.h"

#define ZLIB_CONST
#include <limits.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define MAX_OUTPUT ((size_t)1 << 30)
#define ZLIB_OR_GZIP 32 /* added to the window bits, it makes zlib accept either header */

static const char TOO_LONG[] = "it holds more cells than the layer's size allows";
static const char CUT_OFF[] = "it is cut off";

/* Returns NULL or the reason for failing. `size` comes in as the capacity and leaves as the length. */
typedef const char *(*decoder)(const char *input, size_t length, void *output, size_t *size);

static const char *decode_zlib(const char *input, size_t length, void *output, size_t *size) {
  if (length > UINT_MAX) return TOO_LONG;
  z_stream stream = {.next_in = (const Bytef *)input, .avail_in = (uInt)length};
  stream.next_out = output;
  stream.avail_out = (uInt)*size;
  int status = inflateInit2(&stream, MAX_WBITS + ZLIB_OR_GZIP);
  if (status != Z_OK) return zError(status);
  status = inflate(&stream, Z_FINISH);
  const char *problem = stream.msg ? stream.msg : zError(status);
  if (status == Z_BUF_ERROR) problem = stream.avail_out == 0 ? TOO_LONG : CUT_OFF;
  *size = stream.total_out;
  inflateEnd(&stream);
  return status == Z_STREAM_END ? NULL : problem;
}

static const char *decode_zstd(const char *input, size_t length, void *output, size_t *size) {
  *size = ZSTD_decompress(output, *size, input, length);
  switch (ZSTD_getErrorCode(*size)) {
  case ZSTD_error_no_error: return NULL;
  case ZSTD_error_dstSize_tooSmall: return TOO_LONG;
  case ZSTD_error_srcSize_wrong: return CUT_OFF;
  default: return ZSTD_getErrorName(*size);
  }
}

static int decompress(lua_State *L, decoder decode) {
  size_t length = 0;
  const char *input = luaL_checklstring(L, 1, &length);
  size_t most = twf_check_size(L, 2, MAX_OUTPUT);
  size_t size = most + 1; /* the spare byte tells a full buffer from a stream that lacks only its checksum */
  void *output = lua_newuserdata(L, size);
  const char *problem = decode(input, length, output, &size);
  if (problem || size > most) return twf_refuse(L, problem ? problem : TOO_LONG, 0);
  lua_pushlstring(L, output, size);
  return 1;
}

int twf_inflate(lua_State *L) {
  return decompress(L, decode_zlib);
}

int twf_zstd(lua_State *L) {
  return decompress(L, decode_zstd);
}
