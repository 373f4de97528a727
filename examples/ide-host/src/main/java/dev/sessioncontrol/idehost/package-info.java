@NullMarked
package dev.sessioncontrol.idehost;

import org.jspecify.annotations.NullMarked;
