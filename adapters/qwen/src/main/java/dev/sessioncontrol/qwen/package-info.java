/** The adapter for Qwen Code. */
@NullMarked
package dev.sessioncontrol.qwen;

import org.jspecify.annotations.NullMarked;
