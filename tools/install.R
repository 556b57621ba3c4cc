# Installs prismpca from this checkout, after any dependencies that are missing or too old.
#
#   Rscript tools/install.R

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
# Rscript writes the spaces in a path as "~+~".
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "common.R"))

install_dependencies(required_packages(root))
install_checkout(root, writable_library())
