return {
  Grid = "from_bytes from_rows from_text new",
  grid = "bounds chains find flip get groups path rectangles set to_text",
  group = "cells col count height row width",
  rectangle = "col height row width",
  chain = "group hole points",
}
