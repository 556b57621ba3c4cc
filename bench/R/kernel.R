# Has prismpca use the kernel that PRISMPCA_INSTRUCTION_SET names, if it is set.

if (nzchar(Sys.getenv("PRISMPCA_INSTRUCTION_SET"))) {
  options(prismpca.instruction_set = Sys.getenv("PRISMPCA_INSTRUCTION_SET"))
}
