/* What the agent does when a host comes, speaks and goes. These run on the listener's thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void ds_commands_host_arrived(void);
void ds_commands_run(uint32_t type, const void *payload, size_t size);
void ds_commands_host_left(void);
