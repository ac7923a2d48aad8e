apiVersion: v2
name: library
description: The templates that all Quintet charts share
type: library
version: 0.1.0
