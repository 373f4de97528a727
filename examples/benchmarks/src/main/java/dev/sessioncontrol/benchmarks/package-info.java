@NullMarked
package dev.sessioncontrol.benchmarks;

import org.jspecify.annotations.NullMarked;
