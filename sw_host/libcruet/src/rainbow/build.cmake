option(CRUET_RAINBOW "Include Rainbow, which is broken, for study and old signatures" ON)
if(NOT CRUET_RAINBOW)
  return()
endif()

target_compile_definitions(cruet_objects PRIVATE CRUET_WITH_RAINBOW)
target_sources(cruet_objects PRIVATE
  src/rainbow/aes256.c src/rainbow/blocks.c src/rainbow/generator.c src/rainbow/hash.c
  src/rainbow/keypair.c src/rainbow/linear.c src/rainbow/prepared.c src/rainbow/rainbow.c
  src/rainbow/sha2.c src/rainbow/shape.c src/rainbow/sign.c src/rainbow/tower.c
  src/rainbow/triangle.c src/rainbow/verify.c)

if(CRUET_TARGET_IS_M4)
  target_sources(cruet_objects PRIVATE src/rainbow/m4/arithmetic.c src/rainbow/m4/bitsliced.S)
else()
  target_sources(cruet_objects PRIVATE src/rainbow/arithmetic.c)
endif()
