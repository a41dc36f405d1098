import { it } from 'vitest';
import { expectApplications, IMPORTS } from './support.js';

const BAD = 'predict(tf.zeros([1, 2])) /* fails */';
const CORE = `${IMPORTS} import { Component, ElementRef, inject, Injectable, Input, signal, ViewChild } from '@angular/core';`;
const component = (body: string, template = '<button (click)="guess()" [disabled]="!model"></button>') => ({
  'app.component.ts': `${CORE} import { Models } from './models.js';\n@Component({ templateUrl: './app.component.html' })\nexport class App {\n${body}\n}`,
  'app.component.html': template,
  'models.ts': `${CORE} @Injectable({ providedIn: 'root' }) export class Models {
    model?: tf.LayersModel; load() { this.model = create(); } run(x: tf.Tensor) { return this.model!.predict(x); } }`,
});

it('follows a model through fields, signals and services', () =>
  expectApplications({
    field: component(
      `model!: tf.LayersModel; async ngOnInit() { this.model = create(); }\nguess() { this.model.${BAD}; }`,
    ),
    signal: component(
      `model = signal<tf.LayersModel | null>(null); ngOnInit() { this.model.set(create()); }\nguess() { this.model()!.${BAD}; }`,
      '<button (click)="guess()" [disabled]="!model()"></button>',
    ),
    service: component(`constructor(private models: Models) {}\nguess() { this.models.model!.${BAD}; }`),
    'method of a service': component(
      'constructor(private models: Models) {}\nguess() { this.models.run(tf.zeros([1, 2])) /* fails */ }',
    ),
    inject: component('private models = inject(Models);\nguess() { this.models.run(tf.zeros([1, 2])) /* fails */ }'),
  }));

it('knows no size that markup or a parent may set', () => {
  const guess = (size: string) => `guess() { create().predict(tf.zeros([1, ${size}])); }`;
  return expectApplications({
    'nothing sets it': component(`size = 2;\n${guess('this.size')} /* fails */`, '{{ size }}'),
    ngModel: component(`size = 2; ${guess('this.size')}`, '<input [(ngModel)]="size">'),
    handler: component(`size = 2; ${guess('this.size')}`, '<p (click)="size = 3"></p>'),
    'field of a service': {
      ...component(
        `constructor(public models: Models) {} ${guess('this.models.size')}`,
        '<input [(ngModel)]="models.size">',
      ),
      'models.ts': `${CORE} @Injectable() export class Models { size = 2; ${guess('this.size')} }`,
    },
    input: component(`@Input() size = 2; ${guess('this.size')}`),
    'bound signal': component(`size = signal(2); ${guess('this.size()')}`, '<input [(ngModel)]="size">'),
    'signal set in markup': component(`size = signal(2); ${guess('this.size()')}`, '<p (click)="size.set(3)"></p>'),
    'updated signal': component(
      `size = signal(2); grow() { this.size.update((old) => old + 1); } ${guess('this.size()')}`,
    ),
  });
});

it('takes the size of a canvas through `ViewChild`', () => {
  const PAD = '<canvas #pad width="140" height="140"></canvas>';
  const READ =
    "@ViewChild('pad') surface!: ElementRef; read() { tf.browser.fromPixels(this.surface.nativeElement, 1).reshape([784]); }";
  return expectApplications({
    child: component(`${READ} /* fails */`, PAD),
    'handed over': component(`${READ} ngAfterViewInit() { fit(this.surface.nativeElement); }`, PAD),
  });
});
