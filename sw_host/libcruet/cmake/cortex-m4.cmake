# Toolchain file for a Cortex-M4 with the GNU Arm Embedded compiler. Firmware that passes floats in
# registers also needs -DCRUET_FLOAT_ABI=hard; the library itself uses no floating point.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(CRUET_FLOAT_ABI soft CACHE STRING "soft, softfp or hard")
set(CMAKE_C_FLAGS_INIT
  "-mcpu=cortex-m4 -mthumb -mfloat-abi=${CRUET_FLOAT_ABI} -ffunction-sections -fdata-sections")
set(CMAKE_ASM_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "")
