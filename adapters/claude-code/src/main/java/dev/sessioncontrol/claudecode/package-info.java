@NullMarked
package dev.sessioncontrol.claudecode;

import org.jspecify.annotations.NullMarked;
