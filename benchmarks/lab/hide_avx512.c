/* Preload this to hide AVX-512 and VNNI from a program, so that it runs its AVX2 code.
 *
 *     cc -shared -fPIC -o hide.so hide_avx512.c && LD_PRELOAD=$PWD/hide.so benchmarks/speed DATA
 *
 * It needs Linux on a processor with the flag cpuid_fault: CPUID then traps, and is answered here.
 */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static void answer(int number, siginfo_t *info, void *context) {
    greg_t *r = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (*(unsigned short *)r[REG_RIP] != 0xa20f) {
        signal(number, SIG_DFL);
        return;
    }
    unsigned a, b, c, d, leaf = r[REG_RAX], part = r[REG_RCX];
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 1);
    __cpuid_count(leaf, part, a, b, c, d);
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0);
    if (leaf == 7 && part == 0) b &= ~0xdc230000u, c &= ~0x00005842u, d &= ~0x03c0010cu;
    if (leaf == 7 && part == 1) a = d = 0;
    r[REG_RAX] = a, r[REG_RBX] = b, r[REG_RCX] = c, r[REG_RDX] = d, r[REG_RIP] += 2;
}

__attribute__((constructor)) static void start(void) {
    struct sigaction action = {.sa_sigaction = answer, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    if (syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0)) abort();
}
