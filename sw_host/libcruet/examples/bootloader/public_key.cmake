# libcruet takes only raw keys, so the `cruet` command reads the vendor's file.
find_program(CRUET_PROGRAM cruet PATHS "${CMAKE_CURRENT_LIST_DIR}/../../../../.venv/bin"
             NO_CMAKE_FIND_ROOT_PATH DOC "The cruet command")

# Runs `cruet key VERB FILE ...`, and stops the build if that fails.
function(cruet_key output verb file)
  execute_process(COMMAND "${CRUET_PROGRAM}" key ${verb} "${file}" ${ARGN}
                  OUTPUT_VARIABLE said OUTPUT_STRIP_TRAILING_WHITESPACE
                  ERROR_VARIABLE complaint RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "PUBLIC_KEY cannot be used (${failed}). ${complaint}")
  endif()
  set(${output} "${said}" PARENT_SCOPE)
endfunction()

# Writes the raw public key in `file`, which must be for `alg`, to `name` in the build folder.
function(write_raw_public_key file alg name)
  if(NOT EXISTS "${file}" OR IS_DIRECTORY "${file}")
    message(FATAL_ERROR "Name the vendor's public key or certificate with -DPUBLIC_KEY=FILE")
  endif()
  if(NOT alg MATCHES "^[;, ]*([^;, ]+)[;, ]*$")
    message(FATAL_ERROR "CRUET_INSTANCES must name exactly one algorithm, that of PUBLIC_KEY")
  endif()
  set(alg "${CMAKE_MATCH_1}")
  if(NOT CRUET_PROGRAM)
    message(FATAL_ERROR "The cruet command is missing; run `make setup`, or set CRUET_PROGRAM")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")

  # `key public` would take a secret key too, which has no place on a build machine.
  cruet_key(facts inspect "${file}" --alg "${alg}" --json)
  string(REGEX MATCH "\"kind\": *\"([^\"]*)\"" unused "${facts}")
  set(kind "${CMAKE_MATCH_1}")
  if(NOT kind MATCHES "^(public|certificate)$")
    message(FATAL_ERROR "PUBLIC_KEY is a ${kind} key; `cruet key public` writes its public key")
  endif()

  set(fresh "${CMAKE_CURRENT_BINARY_DIR}/${name}.new")
  file(REMOVE "${fresh}")
  cruet_key(unused public "${file}" --alg "${alg}" --format raw --out "${fresh}")
  file(SHA256 "${fresh}" fingerprint)
  message(STATUS "Images must be signed with the ${alg} key whose fingerprint is ${fingerprint}")
  file(RENAME "${fresh}" "${CMAKE_CURRENT_BINARY_DIR}/${name}")
endfunction()
