/* Fuzzes shape welding with edits: the pieces keep their rules, and equal those of a terrain built at once.
 */
#include "../c/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
  uint64_t edited = script_run(bytes, count, NULL, true), fresh = script_run(bytes, count, NULL, false);
  REQUIRE(edited == fresh || edited == 0 || fresh == 0);
  return 0;
}
