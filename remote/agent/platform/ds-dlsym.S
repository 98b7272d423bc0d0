/* The program's dlsym(). The real one picks its scope from its return address, so for every name
 * that the agent does not wrap this must jump to it, not call it. */

	.text
	.globl	ds_dlsym_stub
	.hidden	ds_dlsym_stub
	.type	ds_dlsym_stub, %function

#if defined(__x86_64__)

ds_dlsym_stub:
	.cfi_startproc
	endbr64
	mov	(%rsp), %rdx
	sub	$24, %rsp
	.cfi_adjust_cfa_offset 24
	mov	%rdi, (%rsp)
	mov	%rsi, 8(%rsp)
	call	ds_dlsym_intercept
	mov	(%rsp), %rdi
	mov	8(%rsp), %rsi
	add	$24, %rsp
	.cfi_adjust_cfa_offset -24
	test	%rax, %rax
	jz	1f
	ret
1:	jmp	*ds_real_dlsym(%rip)
	.cfi_endproc

#elif defined(__aarch64__)

	.balign	4
ds_dlsym_stub:
	hint	#34 /* bti c */
	stp	x29, x30, [sp, #-32]!
	mov	x29, sp
	stp	x0, x1, [sp, #16]
	mov	x2, x30
	bl	ds_dlsym_intercept
	mov	x2, x0
	ldp	x0, x1, [sp, #16]
	ldp	x29, x30, [sp], #32
	cbz	x2, 1f
	mov	x0, x2
	ret
1:	adrp	x16, ds_real_dlsym
	ldr	x16, [x16, :lo12:ds_real_dlsym]
	br	x16

#elif defined(__arm__)

	.arm
	.balign	4
ds_dlsym_stub:
	push	{r0, r1, r4, lr}
	mov	r2, lr
	bl	ds_dlsym_intercept
	movs	r2, r0
	pop	{r0, r1, r4, lr}
	movne	r0, r2
	bxne	lr
	ldr	ip, 2f
1:	ldr	ip, [pc, ip]
	bx	ip
2:	.word	ds_real_dlsym - (1b + 8)

#endif

	.size	ds_dlsym_stub, . - ds_dlsym_stub
	.section .note.GNU-stack, "", %progbits
