/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.qwen.internal;

import org.jspecify.annotations.NullMarked;
