"""Jupyter's own conformance tests, for both kernelspecs."""

import jupyter_kernel_test


class TestC(jupyter_kernel_test.KernelTests):
    kernel_name = "stackbook"
    language_name = "c"
    file_extension = ".c"
    code_hello_world = 'printf("hello, world\\n");'
    code_stderr = 'fprintf(stderr, "oh no\\n");'
    completion_samples = [{"text": "%regis", "matches": {"%registers"}}]
    complete_code_samples = ["int x = 1;", "int twice(int n) { return 2 * n; }", "%stack"]
    incomplete_code_samples = ["int twice(int n) {", "/* a comment"]
    invalid_code_samples = ["%%nonsense"]
    code_generate_error = "%set show off\nint broken(void) { return nowhere; }"
    code_execute_result = [{"code": "6 * 7", "result": "42"}, {"code": "2 + 2", "result": "4"}]
    code_display_data = [{"code": "int shown; shown = 1;", "mime": "image/svg+xml"}]
    code_history_pattern = "6 ? 7*"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "%stack"

    # These two are for a pager and for `clear_output`, which the kernel never uses.
    test_pager = None
    test_clear_output = None


class TestAssembly(jupyter_kernel_test.KernelTests):
    kernel_name = "stackbook-asm"
    language_name = "asm"
    file_extension = ".s"
    code_hello_world = """
        .data
greeting: .string "hello, world"
        .text
main:   subq $8, %rsp
        leaq greeting(%rip), %rdi
        call puts
        xorl %eax, %eax
        addq $8, %rsp
        ret
"""
    code_generate_error = "movq (%rax), (%rbx)"
    code_display_data = [{"code": "pushq $5", "mime": "image/svg+xml"}]

    # What does not depend on the language is tested above.
    test_pager = test_clear_output = test_execute_stderr = test_completion = None
    test_is_complete = test_execute_result = test_history = test_inspect = None
