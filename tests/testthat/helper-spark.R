# A local Spark for tests and benchmarks, from the installation in SPARK_HOME.

#' Start a Spark that listens only on the loopback address, has no web page and retries a task once
#' @param cores Whole number.
#' @param memory String: the size of the JVM's heap.
connect_spark <- function(cores = 2L, memory = "1g") {
  config <- sparklyr::spark_config()
  settings <- list(
    spark.driver.bindAddress = "127.0.0.1", spark.driver.host = "127.0.0.1",
    sparklyr.gateway.address = "127.0.0.1", sparklyr.gateway.wait = 1,
    spark.ui.enabled = "false", sparklyr.connect.timeout = 300L,
    sparklyr.connect.enablehivesupport = FALSE, spark.sql.catalogImplementation = "in-memory",
    spark.sql.warehouse.dir = tempfile("warehouse"), spark.sql.shuffle.partitions = cores,
    spark.sql.legacy.setCommandRejectsSparkCoreConfs = "false",
    `sparklyr.shell.driver-memory` = memory
  )
  config[names(settings)] <- settings
  withr::local_envvar(SPARK_LOCAL_IP = "127.0.0.1")
  connect <- function(...) {
    config$sparklyr.gateway.port <- parallelly::freePort(18000:18999)
    withCallingHandlers(
      sparklyr::spark_connect(sprintf("local[%d,2]", cores), config = config),
      warning = function(w) {
        if (grepl("Spark UI|writing to connection", conditionMessage(w))) {
          invokeRestart("muffleWarning")
        }
      }
    )
  }
  # sparklyr's JVM opens and closes the port before it listens, and R can connect in between.
  tryCatch(connect(), error = connect)
}
