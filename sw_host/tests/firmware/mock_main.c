#include "platform.h"

int main(void) {
    firmware_run();
}
