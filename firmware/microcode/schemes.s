; All that common/ asks of a scheme. A column's number is the scheme's SCHEME parameter word.
;
; `skip` means that the scheme has nothing to do. `never` marks what it cannot be asked, since its
; `configure_scheme` refuses the keys that would lead there.

.table scheme
;                           0: UOV                      1: MAYO

; Checks the other parameter words, given `version` and `nibbles`. Calls `count_cells`, and sets
; `oil` and `list_cells`.
configure_scheme:           uov_configure,              mayo_configure
; Writes the scalars that stay the same for as long as a key is loaded.
write_constants:            skip,                       mayo_write_constants
; Draws O from the sponge to `oil`, by columns.
squeeze_oil:                uov_squeeze_oil,            mayo_squeeze_oil
; May change `placement`, which stands for a key that is only a seed.
choose_placement:           uov_choose_placement,       skip

; Each of these ends its command. The first reads the message itself, as `message_state` says, and
; the others are given `evaluate`.
sign_message:               uov_sign,                   mayo_sign
verify_absorbed:            uov_verify,                 mayo_verify
verify_host_hash:           uov_verify_hashed,          mayo_verify_hashed
verify_last_message:        uov_verify_saved,           mayo_verify_digested

; Sets `placement` for matrices that are in key memory.
place_matrices:             uov_place_matrices,         place_in_memory
; For EXPAND of a compact secret key. The first sets `needed`, or refuses the key. The second queues
; P1, from AES to the cells from `p1_at` on.
count_warm_cells:           uov_count_expanded,         mayo_count_warm_cells
store_p1:                   uov_store_p1,               mayo_store_band

; For a secret key that is not compact.
; In KEYGEN, with the sponge at O: sends a key that does not fit, as it is made.
send_streamed_secret:       uov_send_streamed_secret,   never
; These end EXPORT and LOAD_SECRET for a key that fits.
export_expanded_secret:     uov_export_expanded,        never
load_expanded_secret:       uov_load_expanded,          never
.endtable
